package table

import (
	"context"
	"errors"
	"slices"

	"github.com/embersql/ember/exec/eval"
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/source"
	"github.com/embersql/ember/storage/vector"
)

// Extreme implements plan.Table. Statistics need not be tight, so a bound counts
// only once a row is seen to have it, in the first split that claims it.
func (t *Files) Extreme(ctx context.Context, column int, end plan.End) (types.Value, error) {
	all, typ := t.Stats(column), t.source.Fields[column].Type
	if !all.Bounded {
		return types.Null, nil
	}
	c := &t.columns[column]
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.extremes[end] == nil {
		claimant := slices.IndexFunc(t.source.Splits, func(split source.Split) bool {
			return split.Rows() > 0 && types.Compare(typ, end.Of(split.Stats(column)), end.Of(all)) == 0
		})
		found, err := findEqual(ctx, t.source.Splits[claimant], column, expr.Const(typ, end.Of(all)))
		if err != nil {
			return types.Null, err
		}
		c.extremes[end] = &found
	}
	return *c.extremes[end], nil
}

var errFound = errors.New("the value is found")

// findEqual returns the first value of a split's column that equals a constant, or NULL.
func findEqual(ctx context.Context, split source.Split, column int, constant *expr.Expr) (types.Value, error) {
	const id expr.ColumnID = 1
	equal := eval.NewFilter(&function.Env{Context: ctx}, expr.Predicate(expr.Equal, expr.Ref(id, constant.Type), constant), []expr.ColumnID{id})
	var a vector.Arena
	defer a.Release()
	found := types.Null
	err := split.Scan(ctx, []int{column}, func(chunk source.Chunk) error {
		a.Reset()
		rows, err := source.Columns(chunk, []int{0})
		if err != nil {
			return err
		}
		matches, err := equal.Match(&a, rows)
		if err != nil || matches.Empty() {
			return err
		}
		found = rows.Columns[0].Value(int(matches.Rows(&a)[0]))
		return errFound
	})
	if errors.Is(err, errFound) {
		err = nil
	}
	return found, err
}
