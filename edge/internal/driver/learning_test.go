package driver

import (
	"testing"
	"time"

	"github.com/tillbox/tillbox/edge/internal/profile"
)

const askProof = "\x1dr\x01"

var slowStatus = map[string]time.Duration{askPaper: 300 * time.Millisecond, askOffline: 300 * time.Millisecond}

func never() bool { return false }

func (b *bench) polled() State { return b.Check(b.t.Context(), never).State }

// hangUp loses the replies that are on their way, as the end of a visit over the network does.
func (b *bench) hangUp() {
	b.Driver.Close()
	b.later, b.saying = nil, ""
}

func TestASlowAnswerIsNotTakenForSilence(t *testing.T) {
	for name, before := range map[string]func(*bench){
		"after a hurried first contact": func(b *bench) { b.lag = slowStatus; b.print("a") },
		"after a full wait in vain":     func(b *bench) { b.replies = nil; b.polled() },
	} {
		t.Run(name, func(t *testing.T) {
			run(t, profile.ESCPOS, profile.ProofNone, answering(), func(t *testing.T, b *bench) {
				before(b)
				b.hangUp()
				b.replies, b.lag = answering(askPaper, "\x72"), slowStatus
				equal(t, b.polled(), PaperOut)
				equal(t, b.checked(), PaperOut)
			})
		})
	}
}

func TestTicketsThatWaitedForANewPrinterWaitForItsAnswer(t *testing.T) {
	run(t, profile.ESCPOS, profile.ProofNone, answering(askOffline, "\x16"), func(t *testing.T, b *bench) {
		b.hangsUp = true
		equal(t, b.checked(), Unreachable)
		b.hangUp()
		b.hangsUp, b.lag = false, slowStatus
		equal(t, b.checked(), CoverOpen)
	})
}

func TestASilentPrinterUnderLoadIsWaitedForOnce(t *testing.T) {
	run(t, profile.ESCPOS, profile.ProofBuffer, nil, func(t *testing.T, b *bench) {
		b.print("a")
		glanced := time.Now()
		equal(t, b.print("b"), []Outcome{Sent})
		equal(t, time.Now(), glanced)
	})
}

func TestASilentPrinterMayDropAnIdleConnection(t *testing.T) {
	run(t, profile.ESCPOS, profile.ProofNone, nil, func(t *testing.T, b *bench) {
		b.idleLimit = time.Second
		equal(t, []State{b.polled(), b.polled()}, []State{Ready, Ready})
		equal(t, b.print("a"), []Outcome{Sent})
	})
}

func TestASlowFirstTicketIsStillProved(t *testing.T) {
	run(t, profile.ESCPOS, profile.ProofBuffer, answering(askProof, "\x00"), func(t *testing.T, b *bench) {
		b.lag = map[string]time.Duration{askProof: 2500 * time.Millisecond}
		equal(t, b.print("a"), []Outcome{Confirmed})

		// After a restart, a ticket with no proof is still one that may be lost.
		b.Driver, b.replies = New(b.script, b.profile, Timing{}, b.Memory()), answering()
		equal(t, b.print("b"), []Outcome{Unknown})
	})
}

func TestAProofThatWasGivenUpIsTriedAgainWhenNoWorkWaits(t *testing.T) {
	run(t, profile.ESCPOS, profile.ProofBuffer, answering(), func(t *testing.T, b *bench) {
		atLeisure := func() []Outcome {
			equal(t, b.checked(), Ready)
			outcomes, _ := b.Print(t.Context(), []Job{{Bytes: []byte("b")}}, never, func(Condition) {})
			return outcomes
		}
		equal(t, b.print("a"), []Outcome{Sent})
		equal(t, atLeisure(), []Outcome{Sent})
		equal(t, b.Memory().Proof, profile.ProofNone)
		b.replies, b.lag = answering(askProof, "\x00"), map[string]time.Duration{askProof: time.Second}
		equal(t, atLeisure(), []Outcome{Confirmed})
		equal(t, b.Memory().Proof, profile.ProofBuffer)
	})
}
