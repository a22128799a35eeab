package lower

import (
	"errors"
	"math"
	"slices"

	"github.com/embersql/ember/exec/eval"
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/rdd/lineage"
	"github.com/embersql/ember/storage/memory"
	"github.com/embersql/ember/storage/vector"
)

// projector evaluates expressions on fewer rows at a time once their values turn out long.
type projector struct {
	*eval.Projection
	env   *function.Env
	arena *vector.Arena
	emit  emit
	// rows is the most to take at once. Several may grow by manyRows bytes, and one by oneRow.
	rows, manyRows, oneRow int
}

// projecting returns the step that computes a column for each expression.
func (l *lowerer) projecting(exprs []*expr.Expr, layout []expr.ColumnID) func(*lineage.Task, input, emit) error {
	projections := eval.NewPool(func(env *function.Env) *eval.Projection { return eval.NewProjection(env, exprs, layout) })
	manyRows := int(2 * l.taskBytes())
	if slices.ContainsFunc(exprs, (*expr.Expr).Volatile) {
		manyRows = 0 // no row may be evaluated twice
	}
	return func(t *lineage.Task, batches input, emit emit) error {
		loan := projections.Borrow(l.env(t))
		defer loan.Return()
		p := &projector{Projection: loan.Compiled, env: &loan.Env, arena: arena(t), emit: emit, rows: math.MaxInt, manyRows: manyRows, oneRow: loan.Env.MaxGrowth}
		return batches(p.add)
	}
}

func (p *projector) add(b *vector.Batch) error {
	for from := 0; from < b.Len; {
		p.arena.Reset()
		some := b
		if b.Len > p.rows {
			some = b.Slice(p.arena, from, min(from+p.rows, b.Len))
		}
		divisible := some.Len > 1 && p.manyRows > 0
		if p.env.MaxGrowth = p.oneRow; divisible {
			p.env.MaxGrowth = p.manyRows
		}
		out, err := p.Eval(p.arena, some)
		if divisible && errors.Is(err, memory.ErrExhausted) {
			p.rows = max(some.Len/4, 1)
			continue
		}
		if err == nil {
			err = p.emit(out)
		}
		if err != nil {
			return err
		}
		from += some.Len
	}
	return nil
}
