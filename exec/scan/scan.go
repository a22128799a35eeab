// Package scan filters chunks of rows, and fetches the wanted columns of only
// those that pass.
//
// The tests are a condition's terms and the filters that joins send down. Their
// order changes the work but not the result, so a scan measures what each costs
// and rejects, and runs the best first.
package scan

import (
	"slices"

	"github.com/embersql/ember/exec/eval"
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/exec/keys"
	"github.com/embersql/ember/storage/source"
	"github.com/embersql/ember/storage/vector"
)

// Plan describes a scan. Its tasks share it, and with it what they measure.
type Plan struct {
	// Cutoff, if not nil, is applied before anything else.
	Cutoff *Cutoff

	layout []expr.ColumnID
	output []int
	// free may run in any order. fixed may fail, so they run last, as written.
	free, fixed []*expr.Expr
	joined      []int // the positions of the columns that joins filter
	ranking     ranking
	scanners    *eval.Pool[*Scanner]
}

// NewPlan returns the plan for an input whose columns have the IDs in layout.
// joined and output are positions in it.
func NewPlan(layout []expr.ColumnID, terms []*expr.Expr, joined, output []int) *Plan {
	p := &Plan{layout: layout, output: output, joined: joined}
	for _, term := range terms {
		if term.MayFail() || term.Volatile() {
			p.fixed = append(p.fixed, term)
		} else {
			p.free = append(p.free, term)
		}
	}
	p.ranking.init(len(p.free), len(joined))
	p.scanners = eval.NewPool(p.newScanner)
	return p
}

// test clears the mask bits of the rows that it rejects.
type test func(a *vector.Arena, in source.Chunk, mask vector.Bitmap) error

// Scanner runs a Plan for one task at a time.
type Scanner struct {
	plan        *Plan
	loan        *eval.Loan[*Scanner]
	cutoff      test
	free, fixed []test
	proven      []bool // for each of the plan's free terms
	arena       vector.Arena
}

// Open returns a scanner, which the caller closes. filters has one for each of
// the plan's joined columns; a nil filter passes everything.
func (p *Plan) Open(env *function.Env, filters []*keys.Filter) *Scanner {
	loan := p.scanners.Borrow(env)
	s := loan.Compiled
	s.loan = loan
	clear(s.proven)
	for i, filter := range filters {
		s.free = append(s.free, joinTest(p.joined[i], filter))
	}
	return s
}

func (p *Plan) newScanner(env *function.Env) *Scanner {
	s := &Scanner{plan: p, proven: make([]bool, len(p.free))}
	s.cutoff = p.Cutoff.test(env, p.layout)
	for i, term := range p.free {
		filter := eval.NewFilter(env, term, p.layout)
		s.free = append(s.free, func(a *vector.Arena, in source.Chunk, mask vector.Bitmap) error {
			if s.proven[i] {
				return nil
			}
			return filter.Narrow(a, in, mask)
		})
	}
	for _, term := range p.fixed {
		s.fixed = append(s.fixed, eval.NewFilter(env, term, p.layout).Narrow)
	}
	return s
}

func joinTest(column int, filter *keys.Filter) test {
	return func(a *vector.Arena, in source.Chunk, mask vector.Bitmap) error {
		if filter == nil {
			return nil
		}
		// A bitmap look-up costs about as much as compacting three rows.
		kept := mask
		if 3*mask.Count() < in.Len() {
			in = source.Subset(a, in, mask)
			kept = vector.FullBitmap(a, in.Len())
		}
		v, err := in.Column(column)
		if err != nil {
			return err
		}
		if filter.Keep(a, kept, v); &kept[0] != &mask[0] {
			mask.Narrow(kept)
		}
		return nil
	}
}

// Close frees the scanner's buffers, and leaves it to the next task.
func (s *Scanner) Close() {
	s.arena.Release()
	s.free = slices.Delete(s.free, len(s.plan.free), len(s.free))
	s.loan.Return()
}

// Scan emits the rows of a chunk that pass.
func (s *Scanner) Scan(in source.Chunk, emit func(*vector.Batch) error) error {
	a := &s.arena
	a.Reset()
	mask := vector.FullBitmap(a, in.Len())
	if err := s.cutoff(a, in, mask); err != nil || mask.Empty() {
		return err
	}
	if err := s.plan.ranking.apply(a, s.free, in, mask); err != nil {
		return err
	}
	for _, t := range s.fixed {
		if err := t(a, in, mask); err != nil {
			return err
		}
	}
	if mask.Empty() {
		return nil
	}
	out, err := source.Columns(source.Subset(a, in, mask), s.plan.output)
	if err != nil {
		return err
	}
	if len(out.Columns) == 0 { // there is nothing to keep in the CPU's cache
		return emit(out)
	}
	return out.Split(emit)
}
