package store

import (
	"context"
	"reflect"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/problem"
)

var (
	rulesChanged = event.Kind{Type: "rules.changed", Version: 1}
	rulesTopic   = live.Topic{Name: "rules", Right: auth.Known}
)

// ChangeRules replaces the fees, tenders and promotions. Open bills keep the fees and promotions that they have.
func (s *Store) ChangeRules(tx *journal.Tx, next order.Rules) error {
	if err := next.Check(); err != nil {
		return err
	}
	if err := s.Rules.Save(tx, next); err != nil {
		return err
	}
	tx.OnCommit(func() { s.hub.Publish(rulesTopic, next) })
	return tx.Append(rulesChanged, "rules", next)
}

func (s *Store) convertRules(tx *journal.Tx, from, to money.Currency) (err error) {
	rules := s.Rules.Get(tx)
	converted := rules.Convert(func(a money.Amount) money.Amount {
		restated, ok := from.Restate(a, to)
		if !ok {
			err = problem.Conflict("rule_does_not_fit", "A fee, tender or promotion has the amount %s, which %s does not. Change that first.", from.Format(a), to)
		}
		return restated
	})
	if err != nil || reflect.DeepEqual(converted, rules) {
		return err
	}
	return s.ChangeRules(tx, converted)
}

func (s *Store) routeRules(server *api.Server) {
	api.Route(server, api.Op{ID: "getRules", Route: "GET /v1/rules", Right: auth.Known, Summary: "Fees, rounding, tenders and promotions"},
		func(context.Context, *struct{}) (order.Rules, error) { return s.Rules.Load(), nil })

	api.Route(server, api.Op{ID: "putRules", Route: "PUT /v1/rules", Right: Configure, Summary: "Replace the fees, rounding, tenders and promotions"},
		func(ctx context.Context, in *api.Body[order.Rules]) (order.Rules, error) {
			return journal.Do(ctx, s.journal, in, func(tx *journal.Tx) (order.Rules, error) { return in.Body, s.ChangeRules(tx, in.Body) })
		})
}
