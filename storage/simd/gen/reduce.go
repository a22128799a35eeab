package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func min64(operands ...Op) { extreme64(VPMINSQ, operands[0], operands[1], operands) }

func max64(operands ...Op) { extreme64(VPMAXSQ, operands[1], operands[0], operands) }

// extreme64 is an instruction that AVX2 lacks. There it takes the first operand where x > y.
func extreme64(native instruction, y, x Op, operands []Op) {
	if target.masks {
		native(operands...)
		return
	}
	first := YMM()
	VPCMPGTQ(y, x, first)
	VPBLENDVB(first, operands[0], operands[1], operands[2])
}

// reduced combines a block's registers into one.
func (w width) reduced(combine instruction, register func(i int) reg.VecVirtual) reg.VecVirtual {
	return inPairs(0, w.registers(), register, func(low, high reg.VecVirtual, _ int) { combine(high, low, low) })
}

func bounds(w width) {
	routine("bounds", "func(values *byte, blocks int) (lo, hi int64)", w)
	values := param("values")
	register := func(i int) reg.VecVirtual { return load(nth(values, i)) }
	lo, hi := register(0), register(0)
	eachBlock(func() {
		w.min(w.reduced(w.min, register), lo, lo)
		w.max(w.reduced(w.max, register), hi, hi)
	}, w.stride(values))
	Store(w.fold(w.min, lo), Return("lo"))
	Store(w.fold(w.max, hi), Return("hi"))
	finish()
}

func sum(w width) {
	routine("sum", "func(values *byte, blocks int) int64", w)
	values, total := param("values"), pattern(0)
	eachBlock(func() {
		VPADDQ(w64.reduced(VPADDQ, func(i int) reg.VecVirtual { return widened(w, w64, values, i) }), total, total)
	}, w.stride(values))
	Store(w64.fold(VPADDQ, total), ReturnIndex(0))
	finish()
}

// countBits takes blocks of 64 bytes.
func countBits() {
	routine("countBits", "func(words *byte, blocks int) int")
	words, total := param("words"), constant(0)
	eachBlock(func() {
		for offset := 0; offset < block; offset += 8 {
			count := GP64()
			MOVQ(at(words, offset), count) // some processors' POPCNT waits for its destination
			POPCNTQ(count, count)
			ADDQ(count, total)
		}
	}, w8.stride(words))
	Store(total, ReturnIndex(0))
	RET()
}

// sumFour keeps a register of sums for each of four groups, and adds each value under a mask.
func sumFour(w width) {
	routine("sumFour", "func(groups, values *byte, blocks int, first int64) (a, b, c, d int64)", w)
	groups, values, group := param("groups"), param("values"), param("first")
	var wanted, totals [4]reg.VecVirtual
	for g := range totals {
		wanted[g], totals[g] = w32.splat(group), pattern(0)
		INCQ(group)
	}
	eachBlock(func() {
		for i := range w32.registers() {
			owners, low, high := load(nth(groups, i)), widened(w, w64, values, 2*i), widened(w, w64, values, 2*i+1)
			for g, total := range totals {
				own := outcome(VPCMPEQD, wanted[g], owners)
				VPADDQ(low, total, own, total)
				KSHIFTRW(U8(w64.lanes()), own, own)
				VPADDQ(high, total, own, total)
			}
		}
	}, w32.stride(groups), w.stride(values))
	for g, total := range totals {
		Store(w64.fold(VPADDQ, total), ReturnIndex(g))
	}
	finish()
}
