package isa

import "strings"

// sized gives memory operations their element size and width.
func sized(rows []row, element, dwords int) {
	for i := range rows {
		rows[i].element, rows[i].dwords = uint8(element), uint8(dwords)
	}
}

// expand puts each of the words between a prefix and a suffix, and keeps gaps.
func expand(prefix, words, suffix string) string {
	var names strings.Builder
	for word := range strings.SplitSeq(words, " ") {
		if names.Len() > 0 {
			names.WriteByte(' ')
		}
		if word != "-" {
			word = prefix + word + suffix
		}
		names.WriteString(word)
	}
	return names.String()
}

func (t *opList) addScalarMemory() {
	classes := [...]Class{ClassScalarLoad, ClassScalarLoad, ClassScalarLoad, ClassScalarLoad8, ClassScalarLoad16}
	for i, width := range [...]string{"dword", "dwordx2", "dwordx4", "dwordx8", "dwordx16"} {
		sized(t.add(SMRD, i, form{}, classes[i], Load|Returns, "s_load_"+width), 4, 1<<i)
		sized(t.add(SMRD, 8+i, form{}, classes[i], Load|Returns|ScalarBuffer, "s_buffer_load_"+width), 4, 1<<i)
	}
	sized(t.add(SMRD, 30, form{}, ClassScalarLoad, Returns, "s_memtime"), 0, 2)
	t.add(SMRD, 31, form{}, ClassScalarLoad, Invalidate, "s_dcache_inv")
}

// addLDS builds the DS opcodes. Bit 5 of an atomic's number makes it return,
// bit 6 makes it 64 bits wide, and bit 7 takes its source from LDS.
func (t *opList) addLDS() {
	ds := func(code int, f form, class Class, traits Trait, element int, names string) {
		if f.dst != NoType {
			traits |= Returns
		}
		dwords := (element + 3) / 4
		if traits&TwoAddress != 0 {
			dwords *= 2
		}
		sized(t.add(DS, code, f, class, traits|ReadsM0, names), element, dwords)
	}
	for wide, w := range [...]struct {
		bits                                            string
		b, i, u, f                                      Type
		read, read2, write, one, two, exchange2, source Class
	}{
		{"32", B32, I32, U32, F32, ClassLDSRead32, ClassLDSRead64, ClassLDSWrite32,
			ClassLDSWrite32, ClassLDSWrite2x32, ClassLDSWrite2x32, ClassLDSSrc2x32},
		{"64", B64, I64, U64, F64, ClassLDSRead64, ClassLDSRead2x64, ClassLDSWrite64,
			ClassLDSWrite2x32, ClassLDSWrite2x64, ClassLDSExchange2x64, ClassLDSSrc2x64},
	} {
		base, size := wide<<6, 4<<wide
		atomics := func(code int, typ Type, operands int, traits Trait, words string) {
			f, class := to(NoType, U32, typ), w.one
			if operands == 2 {
				f.src[2], class = typ, w.two
			}
			ds(base+code, f, class, Atomic|traits, size, expand("ds_", words, "_"+typ.String()))
			f.dst = typ
			ds(base+32+code, f, class, Atomic|traits, size, expand("ds_", words, "_rtn_"+typ.String()))
			if operands == 1 {
				ds(base+128+code, to(NoType, U32), w.source, Atomic|LDSSource, size, expand("ds_", words, "_src2_"+typ.String()))
			}
		}
		atomics(0, w.u, 1, 0, "add sub rsub inc dec - - min max")
		atomics(5, w.i, 1, 0, "min max")
		atomics(9, w.b, 1, 0, "and or xor")
		atomics(12, w.b, 2, 0, "mskor")
		atomics(16, w.b, 2, CompareSwap, "cmpst")
		atomics(17, w.f, 2, CompareSwap, "cmpst")
		atomics(18, w.f, 1, 0, "min max")
		ds(base+13, to(NoType, U32, w.b), w.write, Store, size, "ds_write_b"+w.bits)
		ds(base+45, to(w.b, U32, w.b), w.one, Atomic, size, "ds_wrxchg_rtn_b"+w.bits)
		ds(base+54, to(w.b, U32), w.read, Load, size, "ds_read_b"+w.bits)
		ds(base+141, to(NoType, U32), w.source, Store|LDSSource, size, "ds_write_src2_b"+w.bits)
		for i, two := range [...]string{"2", "2st64"} {
			traits := TwoAddress | Trait(i)*Stride64
			ds(base+14+i, to(NoType, U32, w.b, w.b), w.two, Store|traits, size, "ds_write"+two+"_b"+w.bits)
			ds(base+46+i, to(w.b, U32, w.b, w.b), w.exchange2, Atomic|traits, size, "ds_wrxchg"+two+"_rtn_b"+w.bits)
			ds(base+55+i, to(w.b, U32), w.read2, Load|traits, size, "ds_read"+two+"_b"+w.bits)
		}
	}
	ds(30, to(NoType, U32, B32), ClassLDSWrite32, Store, 1, "ds_write_b8")
	ds(31, to(NoType, U32, B32), ClassLDSWrite32, Store, 2, "ds_write_b16")
	ds(57, to(I32, U32), ClassLDSRead32, Load|SignExtends, 1, "ds_read_i8")
	ds(58, to(U32, U32), ClassLDSRead32, Load, 1, "ds_read_u8")
	ds(59, to(I32, U32), ClassLDSRead32, Load|SignExtends, 2, "ds_read_i16")
	ds(60, to(U32, U32), ClassLDSRead32, Load, 2, "ds_read_u16")
	ds(61, to(U32), ClassLDSRead32, Atomic, 4, "ds_consume ds_append")
	ds(63, to(U32, U32), ClassGDS, Atomic, 4, "ds_ordered_count")
	ds(25, to(NoType, U32), ClassGDS, 0, 0, "ds_gws_init - ds_gws_sema_br - ds_gws_barrier")
	ds(26, form{}, ClassGDS, 0, 0, "ds_gws_sema_v - ds_gws_sema_p")
	sized(t.add(DS, 53, to(B32, B32), ClassLDSRead32, CrossLane|Returns, "ds_swizzle_b32"), 0, 1)
}

func (t *opList) addBuffers() {
	loads := [...]Class{1: ClassBufferLoad1, ClassBufferLoad2, ClassBufferLoad4, ClassBufferLoad4}
	load := func(enc Encoding, code int, traits Trait, element, dwords int, name string) {
		sized(t.add(enc, code, form{}, loads[dwords], Load|Returns|traits, name), element, dwords)
	}
	store := func(enc Encoding, code int, traits Trait, element, dwords int, name string) {
		sized(t.add(enc, code, form{}, ClassBufferStore, Store|traits, name), element, dwords)
	}
	for i := range 4 {
		channels := "xyzw"[:i+1]
		load(MUBUF, i, Formatted, 0, i+1, "buffer_load_format_"+channels)
		load(MTBUF, i, Formatted, 0, i+1, "tbuffer_load_format_"+channels)
		store(MUBUF, 4+i, Formatted, 0, i+1, "buffer_store_format_"+channels)
		store(MTBUF, 4+i, Formatted, 0, i+1, "tbuffer_store_format_"+channels)
	}
	load(MUBUF, 8, 0, 1, 1, "buffer_load_ubyte")
	load(MUBUF, 9, SignExtends, 1, 1, "buffer_load_sbyte")
	load(MUBUF, 10, 0, 2, 1, "buffer_load_ushort")
	load(MUBUF, 11, SignExtends, 2, 1, "buffer_load_sshort")
	store(MUBUF, 24, 0, 1, 1, "buffer_store_byte")
	store(MUBUF, 26, 0, 2, 1, "buffer_store_short")
	for i, width := range [...]string{"dword", "dwordx2", "dwordx4", "dwordx3"} {
		dwords := [...]int{1, 2, 4, 3}[i]
		load(MUBUF, 12+i, 0, 4, dwords, "buffer_load_"+width)
		store(MUBUF, 28+i, 0, 4, dwords, "buffer_store_"+width)
	}
	for wide, suffix := range [...]string{"", "_x2"} {
		atomics := func(code int, class Class, traits Trait, words string) {
			names := expand("buffer_atomic_", words, suffix)
			sized(t.add(MUBUF, code+wide<<5, form{}, class, Atomic|traits, names), 4<<wide, 1<<wide)
		}
		atomics(48, ClassBufferAtomic, 0, "swap - add sub rsub smin umin smax umax and or xor inc dec - fmin fmax")
		atomics(49, ClassBufferCmpSwap, CompareSwap, "cmpswap")
		atomics(62, ClassBufferCmpSwap, CompareSwap, "fcmpswap")
	}
	t.add(MUBUF, 112, form{}, ClassInvalidate, Invalidate, "buffer_wbinvl1_sc buffer_wbinvl1")
}

// addLikeBuffers adds, in a FLAT format, a twin of each wanted buffer opcode that moves
// unformatted data. It has the same number, once any moves are applied to those of gfx6.
func (t *opList) addLikeBuffers(enc Encoding, prefix string, moves []move, wanted func(*row) bool) {
	for i := range len(t.rows) {
		r := &t.rows[i]
		if r.enc != MUBUF || r.has(Formatted|Invalidate) || r.hasSyntax(storesFromLDS) || !wanted(r) {
			continue
		}
		code, exists := r.code, true
		if moves != nil && i < t.ends[GFX6] {
			code, exists = moved(code, moves)
		}
		if exists {
			twin := t.add(enc, int(code), form{}, r.class, r.traits&^NotOnChip, prefix+strings.TrimPrefix(r.name, "buffer_"))
			sized(twin, int(r.element), int(r.dwords))
		}
	}
}

func (t *opList) addImages() {
	image := func(code int, class Class, traits Trait, least, most int, words string) []row {
		rows := t.add(MIMG, code, form{}, class, traits, expand("image_", words, ""))
		for i := range rows {
			rows[i].minAddress, rows[i].maxAddress = uint8(least), uint8(most)
			rows[i].hasLevel = strings.Contains(words, "_mip")
		}
		return rows
	}
	const load = Load | Returns | Formatted
	image(0, ClassImageLoad, load, 1, 4, "load - load_pck load_pck_sgn")
	image(1, ClassImageLoad, load, 2, 4, "load_mip - - load_mip_pck load_mip_pck_sgn")
	image(8, ClassImageStore, Store|Formatted, 1, 4, "store - store_pck")
	image(9, ClassImageStore, Store|Formatted, 2, 4, "store_mip - store_mip_pck")
	image(14, ClassImageLoad, Query|Returns, 1, 1, "get_resinfo")
	image(15, ClassImageAtomic, Atomic, 1, 4, expand("atomic_", "swap - add sub rsub smin umin smax umax and or xor inc dec - fmin fmax", ""))
	image(16, ClassImageAtomic, Atomic|CompareSwap, 1, 4, "atomic_cmpswap")
	image(29, ClassImageAtomic, Atomic|CompareSwap, 1, 4, "atomic_fcmpswap")
	image(96, ClassImageSample, Query|Returns, 1, 3, "get_lod")[0].syntax = takesSampler

	// An address is one to three coordinates, two derivatives for each where
	// they are explicit, and a VGPR for each of the offset, bias, reference,
	// level and clamp. One bit of the number adds the offset, and the next
	// lower one the reference.
	sampled := func(code, offsetBit int, class Class, traits Trait, stem string, levels ...string) {
		for i, level := range levels {
			if level == "-" {
				continue
			}
			least, most, traits := 1, 3, traits
			if strings.Contains(level, "d") {
				least, most, traits = 3, 9, traits|Gradient
			}
			extra := strings.Count(level, "_b") + strings.Count(level, "_cl")
			if level == "_l" {
				extra++
			}
			for c, reference := range [...]string{"", "_c"} {
				for o, offset := range [...]string{"", "_o"} {
					n := extra + c + o
					number := code + i + o<<offsetBit + c<<(offsetBit-1)
					r := &image(number, class, load|traits, least+n, most+n, stem+reference+level+offset)[0]
					r.syntax, r.hasLevel = takesSampler, level == "_l" || strings.HasSuffix(level, "_cl")
				}
			}
		}
	}
	sampled(32, 4, ClassImageSample, Sample, "sample", "", "_cl", "_d", "_d_cl", "_l", "_b", "_b_cl", "_lz")
	sampled(64, 4, ClassImageGather, Gather, "gather4", "", "_cl", "-", "-", "_l", "_b", "_b_cl", "_lz")
	sampled(104, 2, ClassImageSample, Sample, "sample", "_cd", "_cd_cl")

	t.add(EXP, 0, form{}, ClassExport, 0, "exp")
}
