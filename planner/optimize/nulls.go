package optimize

import (
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/planner/optimize/rewrite"
	"github.com/embersql/ember/planner/plan"
)

// dropNullsBeforeLoop spares a join without keys the rows that a NULL keeps from matching,
// which it would find out once for each row of the other side.
func dropNullsBeforeLoop(n plan.Node) plan.Node {
	join, ok := n.(*plan.Join)
	if !ok || len(join.Keys) > 0 || join.Condition == nil || join.Condition.Volatile() || min(join.LeftRows, join.RightRows) < fewestRepeats {
		return n
	}
	rejected := rewrite.NullRejected(join.Condition)
	withoutNulls := func(side plan.Node) plan.Node {
		var present []*expr.Expr
		for _, column := range side.Output() {
			if rejected.Has(column.ID) && !rewrite.NeverNull(column.Ref(), side) {
				present = append(present, rewrite.Not(rewrite.IsNull(column.Ref())))
			}
		}
		return rewrite.Filter(side, present...)
	}
	if join.Kind == plan.InnerJoin || join.Kind == plan.SemiJoin {
		join.Left = withoutNulls(join.Left)
	}
	if join.Kind != plan.FullJoin {
		join.Right = withoutNulls(join.Right)
	}
	return n
}
