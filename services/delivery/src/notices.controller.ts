import { connectForge, ForgeError, upsertComment, openIssueOnce } from '@andon/forge';
import { noticeMessageSchema, subjects, type NoticeMessage, type NoticeReply } from '@andon/protocol';
import { Credentials } from '@andon/service';
import { TICKET_SOURCES } from '@andon/ticket-sources';
import { Controller } from '@nestjs/common';
import { MessagePattern, Payload } from '@nestjs/microservices';

/** Posts questions and tickets for intake, which only reads. */
@Controller()
export class NoticesController {
  constructor(private readonly credentials: Credentials) {}

  @MessagePattern<string>(subjects.notices)
  async post(@Payload() message: unknown): Promise<NoticeReply> {
    try {
      return { id: String(await this.write(noticeMessageSchema.parse(message))) };
    } catch (error) {
      if (error instanceof ForgeError) return { failure: error.message, retryAfterMs: error.retryAfterMs };
      throw error;
    }
  }

  private async write(notice: NoticeMessage): Promise<number | string> {
    const env = await this.credentials.environment();
    if (notice.kind === 'message') {
      const source = TICKET_SOURCES.find(({ name }) => name === notice.source);
      if (!source?.post) throw new ForgeError('refused', `No ticket source named ${notice.source} takes messages.`);
      return source.post(notice.message, env);
    }
    const forge = await connectForge(notice.repository, env);
    if (notice.kind === 'issue') return (await openIssueOnce(forge, notice.key, notice.title, notice.body)).number;
    return (await upsertComment(forge, notice.number, notice.key, notice.body)).id;
  }
}
