/** A call that could not be done. The model reads the message, so it names the next step. */
export class ToolFailure extends Error {}

/** A call that the agent has no right to make. */
export class ToolRefusal extends ToolFailure {}
