package join

import (
	"slices"

	"github.com/embersql/ember/exec/eval"
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/storage/vector"
)

// Runs thins a build side that is asked only whether it has a key. Rows of one order or
// visit lie together, so comparing neighbours drops most repeats for far less than indexing them.
type Runs struct {
	keys []int
	// same compares a batch's keys with those of the next rows, which follow them as more columns.
	same *eval.Filter
}

// NewRuns returns a Runs for one task.
func NewRuns(env *function.Env, spec *BuildSpec) *Runs {
	n := len(spec.Keys)
	layout, terms := make([]expr.ColumnID, 2*n), make([]*expr.Expr, n)
	for i, key := range spec.Keys {
		layout[i], layout[n+i] = expr.ColumnID(1+i), expr.ColumnID(1+n+i)
		terms[i] = expr.Predicate(expr.NotDistinct, expr.Ref(layout[i], spec.Types[key]), expr.Ref(layout[n+i], spec.Types[key]))
	}
	return &Runs{keys: spec.Keys, same: eval.NewFilter(env, expr.Conjoin(terms), layout)}
}

// Ends returns the last row of each run of equal keys.
func (r *Runs) Ends(a *vector.Arena, in *vector.Batch) (*vector.Batch, error) {
	if in.Len < 2 {
		return in, nil
	}
	key := in.Project(r.keys)
	neighbours := slices.Concat(key.Slice(a, 0, in.Len-1).Columns, key.Slice(a, 1, in.Len).Columns)
	same, err := r.same.Match(a, &vector.Batch{Len: in.Len - 1, Columns: neighbours})
	ends := vector.NewBitmap(a, in.Len)
	copy(ends, same)
	ends.Invert(in.Len)
	return in.Filter(a, ends), err
}
