import { Languages } from "lucide-preact";
import { switchLanguage, t } from "../i18n";
import { Button } from "./Button";

export function LanguageButton() {
  return (
    <Button kind="quiet" icon={Languages} onClick={switchLanguage}>
      {t().common.otherLanguage}
    </Button>
  );
}
