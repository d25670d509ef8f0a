package kitchen

import (
	"slices"
	"time"
)

// Numbers leave the guests' board by themselves, since many kitchens never say that an order was handed over.
const (
	preparingLife = time.Hour
	readyLife     = 10 * time.Minute
	maxNumbers    = 60
)

// PickupBoard is what guests who have no table are shown.
type PickupBoard struct {
	Preparing []PickupNumber `json:"preparing" doc:"Oldest first: the latest 60 of the last hour."`
	Ready     []PickupNumber `json:"ready" doc:"Newest first, until handed over or for 10 minutes."`
}

// PickupNumber is all that the public learns of an order.
type PickupNumber struct {
	Call           string `json:"call"`
	Platform       string `json:"platform,omitzero"`
	PlatformNumber string `json:"platform_number,omitzero"`
}

func pickupBoard(tickets []*Ticket, now time.Time) (board PickupBoard) {
	type progress struct {
		PickupNumber
		// waitingSince is when the last ticket that is still unmade was fired.
		waitingSince, madeAt time.Time
	}
	var orders []*progress
	byID := map[string]*progress{}
	for _, t := range tickets {
		if t.Table != "" || t.Served || !t.wanted() {
			continue
		}
		p := byID[t.Order]
		if p == nil {
			p = &progress{PickupNumber: PickupNumber{t.Call, t.Platform, t.PlatformNumber}}
			byID[t.Order], orders = p, append(orders, p)
		}
		if !t.made() {
			p.waitingSince = t.FiredAt
		} else if t.MadeAt.After(p.madeAt) {
			p.madeAt = t.MadeAt
		}
	}

	var ready []*progress
	for _, p := range orders {
		if p.waitingSince.IsZero() && now.Sub(p.madeAt) < readyLife {
			ready = append(ready, p)
		} else if now.Sub(p.waitingSince) < preparingLife {
			board.Preparing = append(board.Preparing, p.PickupNumber)
		}
	}
	slices.SortStableFunc(ready, func(a, b *progress) int { return a.madeAt.Compare(b.madeAt) })
	for _, p := range slices.Backward(last(ready, maxNumbers)) {
		board.Ready = append(board.Ready, p.PickupNumber)
	}
	board.Preparing = last(board.Preparing, maxNumbers)
	return board
}

func last[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }
