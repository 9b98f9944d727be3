import { connectForge, ForgeError, postToSlack, putComment, putIssue } from '@andon/forge';
import { noticeMessageSchema, subjects, type NoticeMessage, type NoticeReply } from '@andon/protocol';
import { Credentials } from '@andon/service';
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
    if (notice.kind === 'slack') return postToSlack(notice, env);
    const forge = await connectForge(notice.repository, env);
    if (notice.kind === 'issue') return (await putIssue(forge, notice.key, notice.title, notice.body)).number;
    return (await putComment(forge, notice.number, notice.key, notice.body)).id;
  }
}
