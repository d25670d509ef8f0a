package driver

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tillbox/tillbox/edge/internal/printer"
	"github.com/tillbox/tillbox/edge/internal/profile"
)

// These tests run on synctest's clock, so they use the real timeouts and wait for none of them.

const (
	askPaper, askOffline = "\x10\x04\x04", "\x10\x04\x02"
	askStar, askTSPL     = "\x1b\x06\x01", "\x1b!?"
	well                 = "\x12"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

// script is a printer that says what a test tells it to, a byte at a time.
type script struct {
	// replies gives what it says to a piece of data that ends in each key.
	replies map[string]string
	// room is how many more bytes it takes. With none left it stalls, or else breaks the link with broken.
	room   int
	broken error
	// hangsUp makes it close each link as soon as it is opened.
	hangsUp bool
	// idleLimit, if any, is how long it keeps a link open. lag is how long it takes over the reply to each key.
	idleLimit time.Duration
	lag       map[string]time.Duration

	openedAt time.Time
	// later are the replies that are not due yet.
	later            []reaction
	received, saying string
	opened           int
}

type reaction struct {
	due   time.Time
	reply string
}

func (s *script) Open(context.Context) (printer.Link, error) {
	s.opened++
	s.openedAt = time.Now()
	return s, nil
}

func (s *script) Write(data []byte) (int, error) {
	n := min(len(data), s.room)
	if n == 0 {
		return 0, s.broken
	}
	s.room, s.received = s.room-n, s.received+string(data[:n])
	for request, reply := range s.replies {
		if !strings.HasSuffix(s.received, request) {
			continue
		}
		if lag := s.lag[request]; lag > 0 {
			s.later = append(s.later, reaction{time.Now().Add(lag), reply})
		} else {
			s.saying += reply
		}
	}
	return n, nil
}

func (s *script) Read(buf []byte, wait time.Duration) (int, error) {
	if s.hangsUp || s.idleLimit > 0 && time.Since(s.openedAt) > s.idleLimit {
		return 0, io.EOF
	}
	for len(s.later) > 0 && !time.Now().Before(s.later[0].due) {
		s.saying, s.later = s.saying+s.later[0].reply, s.later[1:]
	}
	if s.saying == "" {
		time.Sleep(wait)
		return 0, nil
	}
	buf[0], s.saying = s.saying[0], s.saying[1:]
	return 1, nil
}

func (*script) Undelivered() (int, error) { return 0, nil }

func (*script) Close() error { return nil }

type bench struct {
	*Driver
	*script
	t      *testing.T
	alarms []State
	// onAlarm is what the staff do.
	onAlarm func()
}

func run(t *testing.T, language profile.Language, proof profile.Proof, replies map[string]string, test func(*testing.T, *bench)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &script{replies: replies, room: 1 << 20}
		p := &profile.Profile{Language: language, Status: profile.StatusPoll, Proof: proof, Dots: 384, BandRows: 24}
		test(t, &bench{Driver: New(s, p, Timing{}, Memory{}), script: s, t: t, onAlarm: func() {}})
	})
}

func always() bool { return true }

func (b *bench) checked() State { return b.Check(b.t.Context(), always).State }

// print makes a visit with a job for each text. One called "pulse" is perishable.
func (b *bench) print(texts ...string) []Outcome {
	b.t.Helper()
	equal(b.t, b.checked(), Ready)
	var jobs []Job
	for _, text := range texts {
		jobs = append(jobs, Job{[]byte(text), text == "pulse"})
	}
	outcomes, _ := b.Print(b.t.Context(), jobs, always, func(c Condition) {
		if c.State != Ready && (b.alarms == nil || b.alarms[len(b.alarms)-1] != c.State) {
			b.alarms = append(b.alarms, c.State)
			b.onAlarm()
		}
	})
	return outcomes
}

func answering(more ...string) map[string]string {
	replies := map[string]string{askPaper: well, askOffline: well}
	for i := 0; i < len(more); i += 2 {
		replies[more[i]] = more[i+1]
	}
	return replies
}

func TestEachLanguageTellsItsStatus(t *testing.T) {
	for _, c := range []struct {
		language profile.Language
		replies  map[string]string
		want     State
	}{
		{profile.ESCPOS, answering(), Ready},
		{profile.ESCPOS, answering(askPaper, "\x1e"), PaperLow},
		{profile.ESCPOS, answering(askPaper, "\x7e"), PaperOut},
		{profile.ESCPOS, answering(askOffline, "\x32"), PaperOut},
		{profile.ESCPOS, answering(askPaper, "\x72", askOffline, "\x36"), CoverOpen},
		{profile.ESCPOS, answering(askOffline, "\x52"), Broken},
		{profile.ESCPOS, answering(askOffline, "\x1a"), Ready}, // The feed button.
		{profile.ESCPOS, answering(askOffline, ""), Ready},
		{profile.StarLine, map[string]string{askStar: "\x23\x06\x00\x00\x00\x00\x00\x00\x00"}, Ready},
		{profile.StarLine, map[string]string{askStar: "\x0f\x02\x28\x00\x00\x00\x00"}, CoverOpen},
		{profile.StarPRNT, map[string]string{askStar: "\x11\x23\x86\x08\x00\x00\x0c\x00\x00\x00\x00\x00"}, PaperOut},
		{profile.StarPRNT, map[string]string{askStar: "\x23\x06\x08\x08\x00\x00\x00\x00\x00"}, Broken},
		{profile.TSPL, map[string]string{askTSPL: "\x20"}, Ready},
		{profile.TSPL, map[string]string{askTSPL: "\x04"}, PaperOut},
		{profile.TSPL, map[string]string{askTSPL: "\x05"}, CoverOpen},
		{profile.TSPL, map[string]string{askTSPL: "\x02"}, Broken},
	} {
		run(t, c.language, profile.ProofNone, c.replies, func(t *testing.T, b *bench) {
			if got := b.checked(); got != c.want || !b.Memory().Answers {
				t.Errorf("%s %q: got %s, want %s", c.language, c.replies, got, c.want)
			}
		})
	}
}

func TestFault16StrayInputIsNotTakenForStatus(t *testing.T) {
	for _, said := range []string{"\x14\x00\x00\x00\x72", "\x14\x00\x13\x00\x11\x00\x72", "\x37\x222222\x00\x72", "\x10\x72", "\xff\x00\x72"} {
		run(t, profile.ESCPOS, profile.ProofBuffer, answering(askPaper, said), func(t *testing.T, b *bench) {
			equal(t, b.checked(), PaperOut)
		})
	}
	// Nor for proof, whether it comes between visits or during one.
	run(t, profile.ESCPOS, profile.ProofBuffer, answering("\x1dr\x01", "\x00"), func(t *testing.T, b *bench) {
		equal(t, b.print("a"), []Outcome{Confirmed})
		b.saying, b.replies["\x1dr\x01"] = "\x00\x72", "\x14\x00\x00\x00"
		equal(t, b.print("b"), []Outcome{Unknown})
	})
}

func TestFault17SilenceIsNotOffline(t *testing.T) {
	// It is a Star, driven as ESC/POS.
	run(t, profile.ESCPOS, profile.ProofBuffer, map[string]string{askStar: "\x0f\x02\x00\x00\x00\x00\x00"}, func(t *testing.T, b *bench) {
		equal(t, b.Check(t.Context(), func() bool { return false }).State, Ready)
		equal(t, b.Memory().Answers, false)
		asked := time.Now()
		equal(t, b.print("a", "b"), []Outcome{Sent, Sent})
		equal(t, time.Now(), asked) // Having learnt that, it waits for nothing.
	})
}

func TestASilentPrinterThatHangsUpIsGivenNoTickets(t *testing.T) {
	run(t, profile.ESCPOS, profile.ProofNone, nil, func(t *testing.T, b *bench) {
		equal(t, b.print("a"), []Outcome{Sent})
		b.hangsUp = true
		for range 3 {
			equal(t, b.checked(), Unreachable)
		}
	})
}

func TestALateAnswerStillCounts(t *testing.T) {
	run(t, profile.ESCPOS, profile.ProofNone, map[string]string{}, func(t *testing.T, b *bench) {
		equal(t, b.checked(), Ready)
		b.saying = well
		equal(t, b.checked(), NoAnswer)
		b.replies = answering()
		equal(t, b.checked(), Ready)
	})
}

func TestProofs(t *testing.T) {
	t.Run("a named mark proves all before it, and a stranger's nothing", func(t *testing.T) {
		run(t, profile.ESCPOS, profile.ProofID, answering("000002", "\x37\x22FFFF\x00\x37\x220002\x00"), func(t *testing.T, b *bench) {
			b.dialect.(*escpos).serial = 0
			equal(t, b.print("a", "b", "c"), []Outcome{Confirmed, Confirmed, Unknown})
		})
	})
	t.Run("the paper ran out within a job", func(t *testing.T) {
		replies := answering("a\x1dr\x01", "\x00", "b\x1dr\x01", "\x0c", "c\x1dr\x01", "\x00")
		run(t, profile.ESCPOS, profile.ProofBuffer, replies, func(t *testing.T, b *bench) {
			equal(t, b.print("a", "b", "c"), []Outcome{Confirmed, Unknown, Unknown})
		})
	})
	t.Run("Star's counter wraps, and a reset proves nothing", func(t *testing.T) {
		status := func(counter string) string { return "\x23\x06\x00\x00\x00\x00\x00" + counter + "\x00" }
		run(t, profile.StarLine, profile.ProofETB, map[string]string{askStar: status("\x6e")}, func(t *testing.T, b *bench) {
			b.replies["b\x17"] = status("\x02")
			equal(t, b.print("a", "b"), []Outcome{Confirmed, Confirmed})
			b.replies = map[string]string{"b\x17" + askStar: status("\x02"), "c\x17" + askStar: status("\x00"), askStar + askStar: status("\x00")}
			equal(t, b.print("c"), []Outcome{Unknown})
		})
	})
	t.Run("a printer with status but no proof is waited for only once", func(t *testing.T) {
		run(t, profile.ESCPOS, profile.ProofBuffer, answering(), func(t *testing.T, b *bench) {
			equal(t, b.print("a"), []Outcome{Sent})
			learnt := time.Now()
			equal(t, b.print("b"), []Outcome{Sent})
			equal(t, time.Now(), learnt)
		})
	})
}

func TestPaperOutDuringAJob(t *testing.T) {
	for name, c := range map[string]struct {
		proof    profile.Proof
		refilled bool
		resumes  string
		want     Outcome
	}{
		"it goes on when refilled":  {profile.ProofBuffer, true, "\x00", Confirmed},
		"it was switched off":       {profile.ProofBuffer, true, "", Unknown},
		"nobody comes":              {profile.ProofBuffer, false, "", Unknown},
		"it could never say either": {profile.ProofNone, true, "", Unknown},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, profile.ESCPOS, c.proof, answering(), func(t *testing.T, b *bench) {
				// It is well for the check, and out of paper whenever it is asked after that.
				b.replies = map[string]string{askOffline: well, "!" + askPaper: well, askOffline + askPaper: "\x72", "a" + askPaper: "\x72", "\x01" + askPaper: "\x72"}
				b.received = "!"
				if c.refilled {
					b.onAlarm = func() { b.replies, b.saying = answering(), c.resumes }
				}
				equal(t, b.print("a"), []Outcome{c.want})
				equal(t, b.alarms, []State{PaperOut})
				equal(t, strings.Count(b.received, "a"), 1)
			})
		})
	}
}

func TestOnlyWhatNeverLeftIsUnsent(t *testing.T) {
	run(t, profile.ESCPOS, profile.ProofNone, answering(), func(t *testing.T, b *bench) {
		b.room, b.broken = len(askPaper+askOffline+"one"+"t"), errors.New("unplugged")
		equal(t, b.print("one", "two", "three"), []Outcome{Unknown, Unknown, Unsent})
		equal(t, b.Memory().Torn, true)
	})
}

func TestAPrinterThatTakesNoData(t *testing.T) {
	const check = len(askPaper + askOffline)
	t.Run("keeps its link, and the job goes back", func(t *testing.T) {
		run(t, profile.ESCPOS, profile.ProofNone, answering(), func(t *testing.T, b *bench) {
			b.room = check
			equal(t, b.print("a"), []Outcome{Unsent})
			b.room = 100
			equal(t, b.print("b"), []Outcome{Sent})
			equal(t, []any{b.opened, strings.Contains(b.received, "a")}, []any{1, false})
		})
	})
	t.Run("is given time to go on with a ticket", func(t *testing.T) {
		run(t, profile.ESCPOS, profile.ProofNone, answering(), func(t *testing.T, b *bench) {
			b.room, b.onAlarm = check+len("pulset"), func() { b.room = 100 }
			equal(t, b.print("pulse", "ticket"), []Outcome{Sent, Sent})
			equal(t, b.alarms, []State{Stalled})
		})
	})
	t.Run("but not with a pulse", func(t *testing.T) {
		run(t, profile.ESCPOS, profile.ProofNone, answering(), func(t *testing.T, b *bench) {
			b.room, b.onAlarm = check+1, func() { b.room = 100 }
			equal(t, b.print("pulse", "ticket"), []Outcome{Unknown, Unsent})
			equal(t, strings.Contains(b.received, "pulse"), false)
		})
	})
}
