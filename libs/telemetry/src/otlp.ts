import { version } from '@andon/home';
import type { ServiceName } from '@andon/run';
import { diag, DiagLogLevel, ROOT_CONTEXT, SpanStatusCode, trace, TraceFlags } from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, RandomIdGenerator } from '@opentelemetry/sdk-trace-base';
import type { Agent } from 'node:http';
import { hostname } from 'node:os';
import { traceIdsOf } from './trace-ids';

/** A span that has ended. It lies directly under the root of its run's trace, unless it is that root. */
interface RunSpan {
  service: ServiceName;
  runId: string;
  name: string;
  startMs: number;
  endMs: number;
  attributes: Record<string, string | number | undefined>;
  root?: boolean;
  failed?: boolean;
}

/** Each service has a provider, because one process may host them all and a provider has one `service.name`. */
export class OtlpSink {
  private readonly processor: BatchSpanProcessor;
  private readonly providers = new Map<ServiceName, BasicTracerProvider>();
  private readonly random = new RandomIdGenerator();
  /** The SDK takes no ids for a span. It asks its generator while `startSpan` runs. */
  private rootIds?: ReturnType<typeof traceIdsOf>;

  constructor(
    private readonly onError: (message: string) => void,
    proxyAgent?: Agent,
  ) {
    this.processor = new BatchSpanProcessor(
      new OTLPTraceExporter(proxyAgent && { httpAgentOptions: () => proxyAgent }),
    );
    const quiet = (): void => undefined;
    diag.setLogger({ error: onError, warn: onError, info: quiet, debug: quiet, verbose: quiet }, DiagLogLevel.WARN);
  }

  add({ service, runId, name, startMs, endMs, attributes, root, failed }: RunSpan): void {
    const ids = traceIdsOf(runId);
    this.rootIds = root ? ids : undefined;
    const parent = { ...ids, traceFlags: TraceFlags.SAMPLED, isRemote: true };
    const options = { startTime: new Date(startMs), attributes: { 'andon.run.id': runId, ...attributes } };
    const span = this.providerOf(service)
      .getTracer('andon', version)
      .startSpan(name, options, root ? ROOT_CONTEXT : trace.setSpanContext(ROOT_CONTEXT, parent));
    if (failed) span.setStatus({ code: SpanStatusCode.ERROR });
    span.end(new Date(endMs));
  }

  /** Sends what is left. */
  stop(): Promise<void> {
    return this.processor.shutdown().catch((error: unknown) => this.onError(String(error)));
  }

  private providerOf(service: ServiceName): BasicTracerProvider {
    const own = {
      'service.name': `andon-${service}`,
      'service.version': version,
      'service.instance.id': `${hostname()}-${process.pid}`,
    };
    const provider =
      this.providers.get(service) ??
      new BasicTracerProvider({
        resource: detectResources({ detectors: [envDetector] }).merge(resourceFromAttributes(own)),
        spanProcessors: [this.processor],
        idGenerator: {
          generateTraceId: () => this.rootIds?.traceId ?? this.random.generateTraceId(),
          generateSpanId: () => this.rootIds?.spanId ?? this.random.generateSpanId(),
        },
      });
    this.providers.set(service, provider);
    return provider;
  }
}
