import "./Pickup.css";
import { BellRing, CookingPot, type LucideIcon, WifiOff } from "lucide-preact";
import type { Answer } from "../../api/box";
import { language } from "../../i18n";
import { catalogues } from "../../i18n/catalogues";
import { Banner } from "../../ui/Banner";
import { usePoll } from "../shell/usePoll";
import { feed, stale } from "../state/feed";
import { settings } from "../state/feeds";
import { box } from "../state/session";

declare module "../../api/box" {
  interface News {
    pickup: unknown;
  }
}

type Numbers = Answer<"GET /v1/pickup">["ready"];
type Word = keyof typeof catalogues.en.pickup;

/** How many numbers a list has room for at full size. More shrink to share that room. */
const roomy = 4;

const numbers = feed({ load: () => box.call("GET /v1/pickup", {}), reloadOn: ["pickup"] });

/** Nobody can choose a language here, so it says each thing in the store's, and then in the other. */
function both(word: Word): [string, string] {
  const [zh, en] = [catalogues.zh.pickup[word], catalogues.en.pickup[word]];
  return (settings.value?.language ?? language.value) === "zh" ? [zh, en] : [en, zh];
}

/** The board that faces the guests. It has nothing to touch. */
export function Pickup() {
  // Numbers lapse with no news.
  usePoll(numbers, 15_000);
  const [lost, lostToo] = both("lost");
  return (
    <div class="pickup dark">
      {stale.value && <Banner level="alarm" icon={WifiOff} title={lost} detail={lostToo} />}
      <main data-stale={stale.value}>
        <div class="pickup-lists">
          <List word="preparing" icon={CookingPot} numbers={numbers.value?.preparing} />
          <List word="ready" icon={BellRing} numbers={numbers.value?.ready} />
        </div>
        <footer>{settings.value?.name}</footer>
      </main>
    </div>
  );
}

function List({ word, icon: Icon, numbers = [] }: { word: Word; icon: LucideIcon; numbers?: Numbers }) {
  const [title, titleToo] = both(word);
  return (
    <section class={`pickup-${word}`} aria-label={title}>
      <h1 class="row">
        <Icon size="1em" /> {title} <small>{titleToo}</small>
      </h1>
      <ul style={{ fontSize: `${Math.min(1, Math.sqrt(roomy / numbers.length))}em` }}>
        {numbers.map(({ call, platform, platform_number }) => (
          <li key={call}>
            {platform && <small>{platform}</small>}
            {platform_number || call}
          </li>
        ))}
      </ul>
    </section>
  );
}
