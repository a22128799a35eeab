package aggregate

import (
	"slices"

	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/planner/optimize/rewrite"
	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/sql/types"
)

// division shares the work of some calls between a lower and an upper Aggregate.
type division struct {
	// partials are the lower's calls, and states what the upper merges.
	partials []plan.AggregateColumn
	states   []*expr.Expr
	// arguments are the columns that partials read, and conditions those that states do.
	arguments, conditions expr.ColumnSet
}

// divisions returns the plain division and, if there is one, another that leaves the
// calls' conditions to the upper level. That makes one partial sum of a pivot such as
// sum(CASE WHEN day = 'Monday' THEN x END), sum(CASE WHEN day = 'Tuesday' THEN x END).
func (r Rules) divisions(stages *rewrite.Stages) []*division {
	plain, lifted := new(division), new(division)
	for _, call := range stages.Partials {
		plain.states = append(plain.states, plain.add(call))
		condition, bare, otherwise := unconditional(call)
		state := lifted.add(bare)
		if condition != nil {
			condition.Columns(lifted.conditions.Add)
			state = rewrite.Case(condition, state, r.Cast(otherwise, state.Type))
		}
		lifted.states = append(lifted.states, state)
	}
	if lifted.conditions.Empty() {
		return []*division{plain}
	}
	return []*division{plain, lifted}
}

func (d *division) add(call plan.AggregateColumn) *expr.Expr {
	for _, known := range d.partials {
		if rewrite.SameCall(&known.AggregateCall, &call.AggregateCall) {
			return known.Column.Ref()
		}
	}
	for _, e := range rewrite.CallExprs(&call.AggregateCall) {
		e.Columns(d.arguments.Add)
	}
	d.partials = append(d.partials, call)
	return call.Column.Ref()
}

// unconditional splits a call into the condition under which a row counts, the call
// without it, and the partial result of rows that fail it.
func unconditional(call plan.AggregateColumn) (condition *expr.Expr, bare plan.AggregateColumn, otherwise *expr.Expr) {
	bare, otherwise = call, rewrite.Null(call.Type)
	if call.Filter != nil {
		bare.Filter = nil
		return call.Filter, bare, otherwise
	}
	if len(call.Args) != 1 || call.Args[0].Op != expr.Case || len(call.Args[0].Args) != 3 {
		return nil, call, nil
	}
	arms := call.Args[0].Args
	if call.Func.Name == "sum" && isZero(arms[2]) {
		otherwise = arms[2]
	} else if !rewrite.IsNullConstant(arms[2]) {
		return nil, call, nil
	}
	bare.Args = []*expr.Expr{arms[1]}
	return arms[0], bare, otherwise
}

func isZero(e *expr.Expr) bool {
	if e.Op == expr.Constant && e.Type == types.Numeric && !e.Value.Null {
		unscaled, _, ok := types.Scaled([]byte(e.Value.Bytes))
		return ok && unscaled == 0
	}
	return e.Op == expr.Constant && e.Value == types.Value{}
}

// ignoresPadding reports whether a row of NULLs adds nothing to any call, as it
// would to count(*). A padded partial result adds nothing.
func (d *division) ignoresPadding() bool {
	return !slices.ContainsFunc(d.partials, func(call plan.AggregateColumn) bool {
		return len(call.Args) == 0 || rewrite.NullingColumns(call.Args[0]).Empty()
	})
}
