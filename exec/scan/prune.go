package scan

import (
	"slices"

	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/exec/keys"
	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/source"
)

// MayMatch reports whether a row of a split can pass. stats describes the
// split's columns, by position in the plan's layout.
func (p *Plan) MayMatch(stats func(column int) source.Stats, filters []*keys.Filter) bool {
	return p.mayMatch(stats, filters) || !fastpath.Pruning.On()
}

func (p *Plan) mayMatch(stats func(column int) source.Stats, filters []*keys.Filter) bool {
	for i, f := range filters {
		if f == nil {
			continue
		}
		if s := stats(p.joined[i]); f.Empty || f.Bounded && s.Bounded && (s.Max.Int < f.Min || s.Min.Int > f.Max) {
			return false
		}
	}
	pruner := pruner{p.layout, stats}
	if cutoff := p.Cutoff.current(); cutoff != nil && pruner.excludes(cutoff) {
		return false
	}
	return !slices.ContainsFunc(p.free, pruner.excludes) && !slices.ContainsFunc(p.fixed, pruner.excludes)
}

// Assume spares the chunks that follow the terms that their split's statistics prove
// for every row, as they do inside a range of times. Those columns may then go unread.
func (s *Scanner) Assume(stats func(column int) source.Stats) {
	pruner := pruner{s.plan.layout, stats}
	for i, term := range s.plan.free {
		s.proven[i] = pruner.includes(term) && fastpath.Pruning.On()
	}
}

type pruner struct {
	layout []expr.ColumnID
	stats  func(column int) source.Stats
}

// excludes reports whether a condition is certain not to be true for any row.
func (p pruner) excludes(e *expr.Expr) bool {
	switch {
	case e.Op == expr.And:
		return slices.ContainsFunc(e.Args, p.excludes)
	case e.Op == expr.Or:
		return !slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return !p.excludes(arg) })
	case e.Op == expr.IsNull:
		return p.statsOf(e.Args[0]).NoNulls
	case e.Op == expr.In:
		s := p.statsOf(e.Args[0])
		return !slices.ContainsFunc(e.Args[1:], func(c *expr.Expr) bool { return !outside(s, expr.Equal, c) })
	case e.Op.IsOrdering():
		return outside(p.statsOf(e.Args[0]), e.Op, e.Args[1]) || outside(p.statsOf(e.Args[1]), e.Op.Mirror(), e.Args[0])
	default:
		return false
	}
}

// includes reports whether a condition is certain to be true for every row.
func (p pruner) includes(e *expr.Expr) bool {
	switch {
	case e.Op == expr.And:
		return !slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return !p.includes(arg) })
	case e.Op == expr.Or:
		return slices.ContainsFunc(e.Args, p.includes)
	case e.Op == expr.Not && e.Args[0].Op == expr.IsNull:
		return p.excludes(e.Args[0])
	case e.Op.IsOrdering():
		s := p.statsOf(e.Args[0])
		return s.NoNulls && outside(s, e.Op.Opposite(), e.Args[1])
	default:
		return false
	}
}

func (p pruner) statsOf(e *expr.Expr) source.Stats {
	if e.Op == expr.Relabel && e.Type.Bytewise() && e.Args[0].Type.Bytewise() {
		e = e.Args[0]
	}
	if e.Op != expr.Column {
		return source.Stats{}
	}
	return p.stats(slices.Index(p.layout, e.Column))
}

// outside reports whether no value of a column stands in relation op to a constant.
func outside(s source.Stats, op expr.Op, c *expr.Expr) bool {
	if c.Op != expr.Constant || c.Value.Null {
		return false
	}
	return s.Bounded && beyond(s, op, c) || op == expr.Equal && s.Lacks != nil && s.Lacks(c.Value)
}

func beyond(s source.Stats, op expr.Op, c *expr.Expr) bool {
	lo, hi := types.Compare(c.Type, s.Min, c.Value), types.Compare(c.Type, s.Max, c.Value)
	switch op {
	case expr.Equal:
		return lo > 0 || hi < 0
	case expr.NotEqual:
		return lo == 0 && hi == 0
	case expr.Less:
		return lo >= 0
	case expr.LessEqual:
		return lo > 0
	case expr.Greater:
		return hi <= 0
	default:
		return hi < 0
	}
}
