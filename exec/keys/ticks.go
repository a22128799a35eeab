package keys

import (
	"math/bits"

	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/vector"
)

// Times that are truncated to a day, an hour or a bin span a huge range of
// microseconds, but few ticks of that length. A time therefore has two fields,
// its ticks and its remainder, and the remainder takes no bits while it is zero.

const microsecondsPerDay = 86_400_000_000

func hasTicks(t types.Type) bool {
	return t == types.Timestamp || t == types.Timestamptz || t == types.Time
}

// tickOf returns the longest part of a day that divides some times.
func tickOf(times []int64) int64 {
	tick := int64(microsecondsPerDay)
	for _, x := range times {
		for x %= tick; x != 0; {
			tick, x = max(x, -x), tick%x
		}
		if tick == 1 {
			break
		}
	}
	return tick
}

// inTicks returns the two fields of some times.
func (e *encoder) inTicks(a *vector.Arena, v *vector.Vector) (ticks, remainders *vector.Vector) {
	times := vector.Ints[int64](a, v)
	if e.tick == 0 {
		e.tick = tickOf(times)
	}
	ticks, remainders = v, zeroField(a, v.Len)
	if e.tick == 1 {
		return ticks, remainders
	}
	quotients := vector.Alloc[int64](a, v.Len)
	exact := divideExactly(quotients, times, e.tick)
	ticks = vector.FromInts(a, types.Int8, quotients)
	if !exact || ticks.Min < v.Min/e.tick || ticks.Max > v.Max/e.tick {
		rest := vector.Alloc[int64](a, v.Len)
		for i, x := range times {
			quotients[i], rest[i] = x/e.tick, x%e.tick
		}
		for _, row := range v.NullRows(a).Rows(a) {
			rest[row] = 0
		}
		ticks, remainders = vector.FromInts(a, types.Int8, quotients), vector.FromInts(a, types.Int8, rest)
	}
	ticks.Valid = v.Valid
	return ticks, remainders
}

// divideExactly multiplies by the divisor's inverse modulo 2^64. For a value that
// is no multiple, it either fails or gives a quotient too large to be one.
func divideExactly(quotients, values []int64, divisor int64) (ok bool) {
	twos := uint(bits.TrailingZeros64(uint64(divisor))) & 63
	odd := divisor >> twos
	inverse := odd
	for range 5 { // Newton's method doubles the correct bits, from 3
		inverse *= 2 - odd*inverse
	}
	var all int64
	quotients = quotients[:len(values)]
	for i, x := range values {
		quotients[i], all = x>>twos*inverse, all|x
	}
	return all&(1<<twos-1) == 0
}

// fromTicks undoes inTicks, in place.
func (e *encoder) fromTicks(a *vector.Arena, ticks, remainders *vector.Vector) *vector.Vector {
	times := vector.Elements[int64](ticks)
	for i, rest := range vector.Elements[int64](remainders) {
		times[i] = times[i]*e.tick + rest
	}
	return ticks.Tighten(a)
}
