import { count, words } from "./words";

const en = {
  printers: {
    title: "Printers",
    hint: "On-screen printers show exactly what a real one would print, newest first.",
    none: "No printers",
    noneHint:
      "Orders still reach the kitchen screen. To print, start the box with --printer receipt=tcp://ADDRESS:9100.",
    blank: "Nothing printed yet.",
    drawer: "Drawer opened",
    waiting: (n: number) => `${count(n, "ticket")} waiting.`,
    doubtful: (n: number) => `${count(n, "ticket")} may not have printed.`,
    review: "Check",
    doubtfulTitle: "Did these print?",
    doubtfulHint: "Look at the printer. A reprint is marked as one, so nothing is cooked twice.",
    reprint: "Reprint",
    dismiss: "Dismiss",
    states: {
      ready: "Ready",
      unreachable: "No answer",
      missing: "Missing",
    },
    trouble: {
      unreachable: (name: string) => `Printer not answering: ${name}.`,
      missing: (name: string) => `No printer for ${name}.`,
    },
    remedy: {
      unreachable: "Check its power and cable.",
      missing: "Give the station a printer, or dismiss its tickets.",
    },
  },

  problems: {
    no_printer: "The station {station} has no printer. Give it one, or dismiss the ticket.",
    no_such_print_job: "Someone else has dealt with that ticket.",
    print_job_pending: "This ticket is still on its way to the printer. Check the printer, and wait.",
    unreachable: "There was no answer. Check the network and try again.",
  },
};

export const printers = words(en, {
  printers: {
    title: "打印机",
    hint: "屏幕打印机显示的内容与真实打印机完全一致，最新的在上。",
    none: "没有打印机",
    noneHint: "订单仍会显示在厨房屏。如需打印，启动主机时加上 --printer receipt=tcp://地址:9100。",
    blank: "还没有打印内容。",
    drawer: "钱箱已弹开",
    waiting: (n) => `${n} 张单据等待打印。`,
    doubtful: (n) => `${n} 张单据可能未打印。`,
    review: "查看",
    doubtfulTitle: "这些单据打印了吗？",
    doubtfulHint: "请查看打印机。重打的单据会标明“补打”，不会重复做菜。",
    reprint: "补打",
    dismiss: "忽略",
    states: {
      ready: "正常",
      unreachable: "无响应",
      missing: "未配置",
    },
    trouble: {
      unreachable: (name) => `打印机无响应：${name}。`,
      missing: (name) => `${name}没有打印机。`,
    },
    remedy: {
      unreachable: "请检查电源和网线。",
      missing: "请为该档口配置打印机，或忽略这些单据。",
    },
  },

  problems: {
    no_printer: "档口 {station} 没有打印机，请配置打印机或忽略此单据。",
    no_such_print_job: "该单据已由他人处理。",
    print_job_pending: "此单据仍在等待打印，请检查打印机并稍候。",
    unreachable: "没有应答，请检查网络后重试。",
  },
});
