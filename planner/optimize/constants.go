package optimize

import (
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/planner/optimize/rewrite"
	"github.com/embersql/ember/planner/optimize/simplify"
	"github.com/embersql/ember/planner/plan"
)

// inlineConstants replaces a condition's subqueries that have come down to a constant, such
// as a table's max, so that scans can prune by them. A select list does not match: there
// 1 / (SELECT 0) would become an error of planning, even with no rows.
func (o *optimizer) inlineConstants(n plan.Node) plan.Node {
	filter, ok := n.(*plan.Filter)
	if !ok || !rewrite.HasSubquery(filter.Condition) {
		return n
	}
	filter.Condition = filter.Condition.Rewrite(func(e *expr.Expr) *expr.Expr {
		if e.Op == expr.ScalarSubquery {
			if row, ok := o.constantRow(e.Subquery.(plan.Node)); ok && len(row) == 1 {
				return row[0].Expr
			}
		}
		return e
	})
	return filter
}

// constantRow returns the columns of a plan that is one row of constants.
func (o *optimizer) constantRow(n plan.Node) (row []plan.Assignment, ok bool) {
	switch n := n.(type) {
	case *plan.Values:
		return nil, len(n.Rows) == 1 && len(n.Columns) == 0
	case *plan.Project:
		input, ok := o.constantRow(n.Input)
		for i := 0; i < len(n.Columns) && ok; i++ {
			value := simplify.Expr(o.Context, rewrite.Inline(n.Columns[i].Expr, input...))
			row, ok = append(row, plan.Assignment{Column: n.Columns[i].Column, Expr: value}), value.Op == expr.Constant
		}
		return row, ok
	default:
		return nil, false
	}
}
