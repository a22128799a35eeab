package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func member(w width) {
	routine("member", "func(mask *uint64, values *byte, blocks int, set *uint64, base, size int64)", w)
	mask, values, set := param("mask"), param("values"), param("set")
	var test func() reg.Register
	switch w.bytes {
	case 1:
		test = memberByShuffle(values, set)
	case 8:
		test = memberByWideGather(values, set)
	default:
		test = memberByGather(w, values, set)
	}
	eachBlock(func() {
		CMPQ(at(mask, 0), U8(0))
		JE(LabelRef("next"))
		w.fetchAhead(values)
		ANDQ(test(), at(mask, 0))
	}, stride{mask, 8}, w.stride(values))
	finish()
}

// memberByShuffle looks bytes up in a set held in a register. A position with
// its top bit set is outside the set, and makes the shuffle return zero.
func memberByShuffle(values, set reg.Register) func() reg.Register {
	table, base := target.vector(), w8.splat(param("base"))
	if target.masks {
		VBROADCASTI32X4(at(set, 0), table)
	} else {
		VBROADCASTI128(at(set, 0), table)
	}
	nibble, topAndLow, powers := pattern(0x0f0f0f0f0f0f0f0f), pattern(0x8787878787878787), pattern(0x8040201008040201)
	zero := pattern(0)
	return func() reg.Register {
		absent := w8.word(func(i int) reg.Register {
			position, cell := load(nth(values, i)), target.vector()
			VPSUBB(base, position, position)
			VPSRLW(U8(3), position, cell)
			target.and(nibble, cell, cell)
			VPSHUFB(cell, table, cell)
			target.and(topAndLow, position, position)
			VPSHUFB(position, powers, position)
			target.and(position, cell, cell)
			return outcome(VPCMPEQB, zero, cell)
		})
		NOTQ(absent)
		return absent
	}
}

// windowBits is how much of a set one permutation can look into.
func windowBits() int {
	if target.masks {
		return 2 * 8 * target.register
	}
	return 8 * target.register
}

// memberByGather looks a block up in a window of the set that registers hold, if
// that covers it, as it does for ordered keys and small sets. Otherwise it gathers.
func memberByGather(w width, values, set reg.Register) func() reg.Register {
	base, size, lowBits := w32.splat(param("base")), w32.splat(param("size")), pattern(31<<32|31)
	beyondWindow := w32.splat(constant(uint64(uint32(-windowBits()))))
	positions := func(i int) reg.VecVirtual {
		position := widened(w, w32, values, i)
		VPSUBD(base, position, position)
		VPMINUD(size, position, position)
		return position
	}
	// A window that starts here reaches the set's end.
	lastStart := param("size")
	SUBQ(U32(windowBits()-32), lastStart)
	return func() reg.Register {
		word, start, lastPosition := GP64(), GP64(), GP64()
		VMOVD(positions(0).AsX(), start.As32())
		SUBQ(U32(windowBits()/4), start) // leaves room for a little disorder
		CMPQ(start, lastStart)
		CMOVQGT(lastStart, start)
		XORQ(word, word)
		TESTQ(start, start)
		CMOVQLT(word, start)
		ANDQ(I8(-32), start)
		origin, outside := w32.splat(start), pattern(0)
		VPEXTRD(U8(3), positions(w32.registers()-1).AsX(), lastPosition.As32())
		SUBQ(start, lastPosition)
		CMPQ(lastPosition, U32(windowBits()))
		JAE(LabelRef("gather"))
		SHRQ(U8(3), start)
		ADDQ(set, start)
		window := load(nth(start, 0))
		MOVQ(w32.word(func(i int) reg.Register {
			position, cell := positions(i), target.vector()
			VPSUBD(origin, position, position)
			target.or(position, outside, outside)
			if VPSRLD(U8(5), position, cell); target.masks {
				VPERMI2D(nth(start, 1), window, cell)
			} else {
				VPERMD(window, cell, cell)
			}
			return w32.bitOf(position, cell, lowBits)
		}), word)
		if target.masks {
			some := outcome(VPTESTMD, beyondWindow, outside)
			KORTESTW(some, some)
		} else {
			VPTEST(beyondWindow, outside)
		}
		JZ(LabelRef("found"))
		Label("gather")
		MOVQ(gatheredBits(set, positions, lowBits), word)
		Label("found")
		return word
	}
}

func memberByWideGather(values, set reg.Register) func() reg.Register {
	base, size, lowBits := w64.splat(param("base")), w64.splat(param("size")), pattern(63)
	return func() reg.Register {
		return w64.word(func(i int) reg.Register {
			position, index := load(nth(values, i)), target.vector()
			VPSUBQ(base, position, position)
			var inside reg.Register
			if target.masks {
				inside = K()
				VPCMPUQ(U8(less), size, position, inside)
			} else {
				inside = outcome(VPCMPGTQ, position, size)
				VPANDN(inside, position, inside) // a negative position is outside too
			}
			VPSRLQ(U8(6), position, index)
			return w64.bitOf(position, w64.gather(set, index, inside), lowBits)
		})
	}
}

// less is the predicate of AVX-512's comparisons.
const less = 1

// bitOf returns for each lane the bit of its cell that its position names.
func (w width) bitOf(position, cell, lowBits reg.VecVirtual) reg.Register {
	target.andNot(lowBits, position, position)
	map[int]instruction{4: VPSLLVD, 8: VPSLLVQ}[w.bytes](position, cell, cell)
	return w.signs(cell)
}

// gatheredBits returns a bitmap's bits at a block of positions.
func gatheredBits(bitmap reg.Register, positions func(i int) reg.VecVirtual, lowBits reg.VecVirtual) reg.Register {
	return w32.word(func(i int) reg.Register {
		position, index := positions(i), target.vector()
		VPSRLD(U8(5), position, index)
		return w32.bitOf(position, w32.gather(bitmap, index, outcome(VPCMPEQD, lowBits, lowBits)), lowBits)
	})
}

// gather loads a table's elements for the wanted lanes, and zeros for the others.
func (w width) gather(table reg.Register, index reg.VecVirtual, wanted reg.Register) reg.VecVirtual {
	from := Mem{Base: table, Index: index, Scale: uint8(w.bytes)}
	gather := map[int]func(a, b, cells Op){4: VPGATHERDD, 8: VPGATHERQQ}[w.bytes]
	// The operands are kept live, because the instruction faults if two of them get one register.
	cells := target.vector()
	if target.xor(index, index, cells); target.masks {
		gather(from, wanted, cells)
		target.or(index, index, index)
	} else {
		gather(wanted, from, cells)
		target.or(index, wanted, wanted)
	}
	return cells
}

func gatherBits() {
	routine("gatherBits", "func(dst, src *uint64, rows *byte, blocks int)")
	dst, src, rows, lowBits := param("dst"), param("src"), param("rows"), pattern(31<<32|31)
	eachBlock(func() {
		MOVQ(gatheredBits(src, func(i int) reg.VecVirtual { return load(nth(rows, i)) }, lowBits), at(dst, 0))
	}, stride{dst, 8}, w32.stride(rows))
	finish()
}
