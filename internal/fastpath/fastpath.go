// Package fastpath names the strategies that make an operator faster without
// changing its result, so that tests can run with each one switched off.
package fastpath

import "sync/atomic"

// Path is one such strategy. Code asks whether it is On last, once it knows that
// the strategy applies, and otherwise takes its general path.
type Path struct {
	Name     string
	off      atomic.Bool
	declined atomic.Int64
}

// All lists the paths.
var All []*Path

// The paths, by the operator that has them.
var (
	AscendingKeys   = define("ascending keys")
	DirectKeys      = define("directly addressed keys")
	CombinerBypass  = define("combiner bypass")
	RangePartitions = define("range partitions")

	DirectIndex   = define("direct join index")
	RankedIndex   = define("ranked join index")
	SpelledKeys   = define("short strings as join keys")
	JoinFilters   = define("join filters")
	ExactFilter   = define("exact join filter")
	CodedBuild    = define("coded build columns")
	ThinnedBuild  = define("repeated keys dropped before a search")
	ChainsAbreast = define("join chains followed abreast")
	Bands         = define("interval joins")
	Alternatives  = define("joins on one of several equalities")
	Sweeps        = define("nested loops with a constant side")

	Pruning   = define("pruning by statistics")
	Cutoff    = define("top-N cutoff")
	BestFirst = define("top-N from the best end")
	Scouting  = define("top-N cutoff from the keys alone")
	Leaders   = define("window leaders")

	PerEntry           = define("work per dictionary entry")
	ProvenBounds       = define("arithmetic without overflow checks")
	ShortSeries        = define("series of many rows at once")
	NumericShortcut    = define("numeric results from floats")
	EstimatedQuotients = define("numeric quotients compared as floats")
	TimeGrid           = define("dates read at fixed places")
	ConstantKeys       = define("JSON objects with constant keys")
	ArraySearch        = define("search for a constant element")
	SmallDivisor       = define("integer division by a reciprocal")
	ExactReciprocal    = define("numeric division by a reciprocal")

	UniqueColumns    = define("proven unique columns")
	KnownExtremes    = define("extremes from statistics")
	EarlyAggregation = define("aggregation below joins")
	CountedModes     = define("modes from counts")
	BuildOperands    = define("operands computed before a join")
	JoinedTotals     = define("window totals by a join")
)

func define(name string) *Path {
	p := &Path{Name: name}
	All = append(All, p)
	return p
}

// On reports whether the path may be taken.
func (p *Path) On() bool {
	if !p.off.Load() {
		return true
	}
	p.declined.Add(1)
	return false
}

// Without runs f with the path off in the whole process, and returns how often that mattered.
func (p *Path) Without(f func()) (declined int64) {
	p.declined.Store(0)
	p.off.Store(true)
	defer p.off.Store(false)
	f()
	return p.declined.Load()
}
