package aggregate

import (
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/planner/optimize/rewrite"
	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/source"
)

var ends = map[string]plan.End{"min": plan.Least, "max": plan.Greatest}

// KnownExtremes takes the min or max of a large table's column from the table. Any
// WHERE, FILTER or GROUP BY might leave out the row that has it, and does not match.
func (r Rules) KnownExtremes(n plan.Node) plan.Node {
	aggregate, ok := n.(*plan.Aggregate)
	if !ok || len(aggregate.Keys) > 0 || aggregate.Sets != nil {
		return n
	}
	scan, ok := aggregate.Input.(*plan.Scan)
	if !ok || scan.Table.Rows() <= source.ChunkRows {
		return n
	}
	var known []plan.Assignment
	var rest []plan.AggregateColumn
	for _, call := range aggregate.Calls {
		if value := r.extremeIn(scan, call); value.Null {
			rest = append(rest, call)
		} else {
			known = append(known, plan.Assignment{Column: call.Column, Expr: expr.Const(call.Type, value)})
		}
	}
	if len(known) == 0 || !fastpath.KnownExtremes.On() {
		return n
	}
	if aggregate.Calls = rest; len(rest) == 0 {
		n = rewrite.OneRow()
	}
	return rewrite.Extend(n, known...)
}

// extremeIn returns the result of a call over all of a scan, or NULL if it is not known.
func (r Rules) extremeIn(scan *plan.Scan, call plan.AggregateColumn) types.Value {
	end, ok := ends[call.Func.Name]
	if !ok || call.Filter != nil || len(call.OrderBy) > 0 || call.Args[0].Op != expr.Column {
		return types.Null
	}
	i := rewrite.Position(scan.Columns, call.Args[0].Column)
	if i < 0 { // it is an outer query's
		return types.Null
	}
	value, err := scan.Table.Extreme(r.Env.Context, scan.Ordinals[i], end)
	if err != nil {
		r.Fail(err)
	}
	return value
}
