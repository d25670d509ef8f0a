/** Reads server-sent events whose data is JSON. EventSource would do this, but it cannot send a bearer token. */
export async function* events(response: Response): AsyncGenerator<{ topic: string; data: unknown }> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (reader) {
    const { done, value } = await reader.read();
    if (done) return;
    const frames = (unfinished + value).split("\n\n");
    unfinished = frames.pop() ?? "";
    for (const frame of frames) {
      const [, topic, data] = /^event: (\S+)\ndata: (.*)$/s.exec(frame) ?? [];
      if (topic && data) yield { topic, data: JSON.parse(data) };
    }
  }
}
