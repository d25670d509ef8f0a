import { signal } from "@preact/signals";
import { Volume2, VolumeX } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { t } from "../../i18n";
import { stored } from "../../lib/stored";
import { Button, IconButton } from "../../ui/Button";

/** Pitches in hertz. Good news rises; what changes work in hand does not. */
const tunes = { fresh: [660, 880], urgent: [988, 988, 988] };
const noteSeconds = 0.16;

const on = stored(localStorage, "kitchen-sound", true);
/** A browser keeps a page silent until someone has touched it. */
const allowed = signal(true);

let speaker: AudioContext | undefined;

function wake() {
  speaker ??= new AudioContext();
  const audio = speaker;
  audio.onstatechange = () => {
    allowed.value = audio.state === "running";
  };
  allowed.value = audio.state === "running";
  return audio.resume();
}

function play(tune: keyof typeof tunes) {
  const audio = speaker;
  // Notes for a sleeping speaker would all sound at once when it woke.
  if (!on.peek() || audio?.state !== "running") return;
  tunes[tune].forEach((frequency, index) => {
    const start = audio.currentTime + index * noteSeconds;
    const [note, loudness] = [new OscillatorNode(audio, { type: "triangle", frequency }), new GainNode(audio)];
    loudness.gain.setValueAtTime(0.6, start).exponentialRampToValueAtTime(0.001, start + 2 * noteSeconds);
    note.connect(loudness).connect(audio.destination);
    note.start(start);
    note.stop(start + 2 * noteSeconds);
  });
}

/** Sounds when a key turns up that was not there before, be it by news or by loading after a lost connection. */
export function useChime(tune: keyof typeof tunes, keys: string[]) {
  const known = useRef(new Set(keys));
  useEffect(() => {
    if (keys.some((key) => !known.current.has(key))) play(tune);
    known.current = new Set(keys);
  });
}

export function SoundButton() {
  const words = t().kitchen;
  const wanted = on.value;
  useEffect(() => {
    if (!wanted) return;
    void wake();
    addEventListener("click", wake);
    return () => removeEventListener("click", wake);
  }, [wanted]);

  if (wanted && !allowed.value) {
    return (
      <Button kind="danger" icon={VolumeX} onClick={() => wake().then(() => play("fresh"))}>
        {words.soundBlocked}
      </Button>
    );
  }
  function toggle() {
    on.value = !wanted;
    play("fresh");
  }
  return <IconButton icon={wanted ? Volume2 : VolumeX} label={wanted ? words.mute : words.unmute} onClick={toggle} />;
}
