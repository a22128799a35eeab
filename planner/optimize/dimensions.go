package optimize

import (
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/planner/optimize/rewrite"
	"github.com/embersql/ember/planner/plan"
)

// fewestRepeats is how often joins must repeat a row for work on it to be done before them.
const fewestRepeats = 4

// computeOnDimensions moves what a projection or a grouping key computes of one small input of its
// joins, as lower(users.email), down to that input. Rows without a match get it too, so it must be Harmless.
func (o *optimizer) computeOnDimensions(n plan.Node) plan.Node {
	assignments := plan.Assignments(n)
	for i := range assignments {
		assignments[i].Expr = o.moveDown(assignments[i].Expr, *n.Inputs()[0])
	}
	return n
}

func (o *optimizer) moveDown(e *expr.Expr, input plan.Node) *expr.Expr {
	if e.Op != expr.Call || e.Within(nil) {
		return e
	}
	isDear := func(e *expr.Expr) bool { return e.Op == expr.Call && e.Func.Cast == 0 }
	side := o.smallestWith(e, input)
	if side == nil || fewestRepeats*o.Rows(*side) > o.Rows(input) || !e.Contains(isDear) || !rewrite.Harmless(e) || !fastpath.BuildOperands.On() {
		return e.MapArgs(func(arg *expr.Expr) *expr.Expr { return o.moveDown(arg, input) })
	}
	computed := o.Define("computed", e)
	*side = rewrite.Extend(*side, computed)
	return computed.Column.Ref()
}

// smallestWith returns the place of the smallest input, of the joins from n down, that can compute e, or nil.
func (o *optimizer) smallestWith(e *expr.Expr, n plan.Node) (smallest *plan.Node) {
	for {
		if filter, ok := n.(*plan.Filter); ok {
			n = filter.Input
		}
		join, ok := n.(*plan.Join)
		if !ok {
			return smallest
		}
		side, padded := &join.Left, join.Kind == plan.FullJoin
		if !e.Within(plan.OutputSet(join.Left)) {
			side, padded = &join.Right, join.Kind != plan.InnerJoin
		}
		if !e.Within(plan.OutputSet(*side)) || padded && rewrite.NullingColumns(e).Empty() {
			return smallest
		}
		if n = *side; smallest == nil || o.Rows(n) <= o.Rows(*smallest) {
			smallest = side
		}
	}
}
