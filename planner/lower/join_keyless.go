package lower

import (
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/exec/join"
	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/planner/optimize/rewrite"
	"github.com/embersql/ember/planner/plan"
)

// sought is what one side of a join without keys computes, to spare it most pairs: the operands
// of its alternatives, or else the ends of a join.Interval, which are nil where it is unbounded.
type sought struct {
	alternatives []*expr.Expr
	low, high    *expr.Expr
}

// soughtBy prefers intervals only if they have both ends. With one, half of all pairs are left.
func soughtBy(n *plan.Join) (left, right sought) {
	if left, right = intervalsOf(n); left.low != nil && left.high != nil {
		return left, right
	}
	if ofLeft, ofRight := alternativesOf(n); ofLeft != nil {
		return sought{alternatives: ofLeft}, sought{alternatives: ofRight}
	}
	return left, right
}

// Each alternative takes an index of the build side.
const mostAlternatives = 16

// alternativesOf reads equalities of which one must hold, as in a.x = b.x OR a.y = b.y, out of
// the condition of a join without keys. It returns their operands on each side.
func alternativesOf(n *plan.Join) (left, right []*expr.Expr) {
	if len(n.Keys) > 0 || n.Condition == nil || n.Condition.Volatile() {
		return nil, nil
	}
	leftColumns, rightColumns := plan.OutputSet(n.Left), plan.OutputSet(n.Right)
	for _, or := range expr.Conjuncts(n.Condition) {
		if or.Op != expr.Or || len(or.Args) > mostAlternatives {
			continue
		}
		for _, branch := range or.Args {
			for _, e := range expr.Conjuncts(branch) {
				if key, ok := rewrite.AsKey(e, leftColumns, rightColumns); ok && !key.NullsMatch && rewrite.Harmless(e) {
					left, right = append(left, key.Left), append(right, key.Right)
					break
				}
			}
		}
		if len(left) == len(or.Args) && fastpath.Alternatives.On() {
			return left, right
		}
		left, right = nil, nil
	}
	return nil, nil
}

// intervalsOf reads intervals that must overlap out of a join's condition.
func intervalsOf(n *plan.Join) (left, right sought) {
	if !n.Eager {
		return left, right
	}
	leftColumns, rightColumns := plan.OutputSet(n.Left), plan.OutputSet(n.Right)
	for _, e := range expr.Conjuncts(n.Condition) {
		if !e.Op.IsOrdering() || e.Op == expr.Equal || e.Op == expr.NotEqual {
			continue
		}
		low, high := e.Args[0], e.Args[1]
		if e.Op == expr.Greater || e.Op == expr.GreaterEqual {
			low, high = high, low
		}
		switch {
		case low.Type != high.Type && (!low.Type.IsInteger() || !high.Type.IsInteger()):
		case left.low == nil && low.Within(leftColumns) && high.Within(rightColumns):
			left.low, right.high = low, high
		case right.low == nil && low.Within(rightColumns) && high.Within(leftColumns):
			right.low, left.high = low, high
		}
	}
	return left, right
}

// appendTo adds them to the expressions that a side must compute.
func (s sought) appendTo(exprs []*expr.Expr) []*expr.Expr {
	for _, end := range []*expr.Expr{s.low, s.high} {
		if end != nil {
			exprs = append(exprs, end)
		}
	}
	return append(exprs, s.alternatives...)
}

// takeFrom removes their positions from after a side's keys.
func (s sought) takeFrom(side *keyed) (_ join.Interval, alternatives []int) {
	take := func(n int) (positions []int) {
		side.keys, positions = side.keys[:len(side.keys)-n], side.keys[len(side.keys)-n:]
		return positions
	}
	end := func(e *expr.Expr) int {
		if e == nil {
			return join.Unbounded
		}
		return take(1)[0]
	}
	alternatives = take(len(s.alternatives))
	return join.Interval{Set: s.low != nil || s.high != nil, High: end(s.high), Low: end(s.low)}, alternatives
}
