export * from './home';
export * from './package-root';
export {
  DiskFullError,
  FULL_DISK_WORDS,
  isDiskFull,
  lackOfRoom,
  lackOfRoomOrQuota,
  requireRoom,
  ROOM_TO_BEGIN,
  ROOM_TO_WRITE,
  roomIn,
  type Room,
} from './disk';
export { waitForRoom } from './wait-for-room';
export { asRefusal, codeOf, EXIT, messageOf, Refusal } from './refusal';
export { readTextFile } from './text-file';
