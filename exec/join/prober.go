package join

import (
	"math"
	"slices"

	"github.com/embersql/ember/exec/eval"
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/exec/keys"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/simd"
	"github.com/embersql/ember/storage/vector"
)

// Rows says which rows of one side a join returns, besides the matching pairs.
type Rows uint8

const (
	// None returns no row of the side by itself.
	None Rows = iota
	// Matched returns the rows that have a match, once each.
	Matched
	// Unmatched returns the rows that have none; the other side's columns are NULL.
	Unmatched
	// Marked returns every row, with whether it has a match.
	Marked
)

// Spec describes what a join returns.
type Spec struct {
	// Keys are the positions of the probe side's key columns.
	Keys     []int
	Interval Interval
	// Alternatives, in a join with no Keys or Interval, are columns of which the condition implies
	// that at least one equals its counterpart on the other side.
	Alternatives []int
	// Condition, if not nil, must also hold for a pair to match. It sees the probe side's columns, then the build side's.
	Condition                *eval.Pool[*eval.Filter]
	ProbeLayout, BuildLayout []expr.ColumnID

	Pairs        bool
	Probe, Build Rows

	// Output names columns of either side. An ID of neither is the mark.
	Output      []expr.ColumnID
	OutputTypes []types.Type
}

// Prober joins batches to a Table. It belongs to one task.
type Prober struct {
	spec      *Spec
	table     *Table
	finder    *keys.Prober
	finders   []*keys.Prober // of the alternatives
	condition *eval.Loan[*eval.Filter]
	output    []int // positions among the probe side's columns, then the build side's

	// BuildMatches has the build rows matched so far, if the spec returns any.
	// Without a Condition it has only the first row of each key.
	BuildMatches vector.Bitmap

	batchArena, pairArena, stepArena vector.Arena
}

// NewProber returns a prober, which the caller closes.
func NewProber(env *function.Env, spec *Spec, table *Table) *Prober {
	p := &Prober{spec: spec, table: table, finder: table.index.Prober()}
	layout := slices.Concat(spec.ProbeLayout, spec.BuildLayout)
	if spec.Condition != nil {
		p.condition = spec.Condition.Borrow(env)
	}
	for _, x := range table.alternatives {
		p.finders = append(p.finders, x.Prober())
	}
	for _, id := range spec.Output {
		p.output = append(p.output, slices.Index(layout, id))
	}
	if spec.Build != None {
		p.BuildMatches = vector.NewBitmap(nil, table.Rows.Len)
	}
	return p
}

// Close frees the prober's buffers.
func (p *Prober) Close() {
	p.batchArena.Release()
	p.pairArena.Release()
	p.stepArena.Release()
	if p.condition != nil {
		p.condition.Return()
	}
}

// Probe emits the pairs and the probe side's own rows that come of a batch.
func (p *Prober) Probe(in *vector.Batch, emit func(*vector.Batch) error) error {
	if p.spec.Pairs && p.spec.Probe == Unmatched && p.BuildMatches == nil && p.condition == nil && p.table.index.Next == nil {
		// Each row comes out exactly once, so its own columns pass as they are.
		return p.emitPairs(&p.batchArena, &pairs{probe: in, build: p.table.Rows, buildRows: p.find(in), outer: true}, emit)
	}
	if p.multiplies(in) {
		return p.multiply(in, emit)
	}
	matched, err := p.Match(in, emit)
	if err != nil {
		return err
	}
	return p.EmitProbe(in, matched, emit)
}

func (p *Prober) find(in *vector.Batch) []int32 {
	p.batchArena.Reset()
	return p.finder.First(&p.batchArena, in.Project(p.spec.Keys))
}

// Match is the first half of Probe: it emits the pairs. If the spec returns rows
// of the probe side, it says which have a match, until its next call.
func (p *Prober) Match(in *vector.Batch, emit func(*vector.Batch) error) (vector.Bitmap, error) {
	if len(p.spec.Keys) == 0 && p.condition != nil {
		p.batchArena.Reset()
		matched := vector.NewBitmap(&p.batchArena, in.Len)
		return matched, p.matchKeyless(in, matched, emit)
	}
	a, first := &p.batchArena, p.find(in)
	matched := vector.FullBitmap(a, in.Len)
	simd.Between(matched, first, 0, math.MaxInt32)
	if p.spec.Pairs || p.condition != nil {
		candidates := vector.Select(a, matched)
		matched = vector.NewBitmap(a, in.Len)
		return matched, p.pair(in, first, &candidates, matched, emit)
	}
	if p.BuildMatches != nil {
		for _, row := range matched.Rows(a) {
			p.BuildMatches.Set(int(first[row]))
		}
	}
	return matched, nil
}

// EmitProbe is the second half of Probe: it emits the probe side's own rows.
func (p *Prober) EmitProbe(in *vector.Batch, matched vector.Bitmap, emit func(*vector.Batch) error) error {
	return p.emitSide(&p.batchArena, p.spec.Probe, in, 0, matched, emit)
}

// EmitBuild emits those of the build side's rows [from, to) that the join
// returns, given the union of every prober's BuildMatches after CompleteMatches.
// from is a multiple of 64.
func (p *Prober) EmitBuild(matches vector.Bitmap, from, to int, emit func(*vector.Batch) error) error {
	for a := &p.batchArena; from < to; from += vector.BatchRows {
		a.Reset()
		rows := p.table.Rows.Slice(a, from, min(from+vector.BatchRows, to))
		matched := matches[from/64:][:vector.Words(rows.Len)].Clone(a)
		if err := p.emitSide(a, p.spec.Build, rows, len(p.spec.ProbeLayout), matched, emit); err != nil {
			return err
		}
	}
	return nil
}

// CompleteMatches extends matches from the first row of a key to the others.
func (t *Table) CompleteMatches(spec *Spec, matches vector.Bitmap) {
	if spec.Condition != nil {
		return
	}
	for row, next := range t.index.Next {
		if next >= 0 && matches.Get(row) {
			matches.Set(int(next))
		}
	}
}

// emitSide emits rows of one side, whose columns start at position offset.
func (p *Prober) emitSide(a *vector.Arena, which Rows, side *vector.Batch, offset int, matched vector.Bitmap, emit func(*vector.Batch) error) error {
	rows := vector.Selection{Len: side.Len}
	switch which {
	case None:
		return nil
	case Unmatched:
		matched.Invert(side.Len)
		fallthrough
	case Matched:
		rows = vector.Select(a, matched)
	case Marked:
	}
	if rows.Len == 0 {
		return nil
	}
	out := &vector.Batch{Len: rows.Len, Columns: make([]*vector.Vector, len(p.output))}
	for i, position := range p.output {
		switch {
		case position < 0:
			out.Columns[i] = vector.FromMask(a, matched, side.Len)
		case position >= offset && position < offset+len(side.Columns):
			out.Columns[i] = rows.Apply(a, side.Columns[position-offset])
		default:
			out.Columns[i] = vector.Nulls(a, p.spec.OutputTypes[i], rows.Len)
		}
	}
	return emit(out)
}
