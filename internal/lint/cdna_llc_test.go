package lint

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

var llcPairs = flag.Int("llc.pairs", 800, "how many random pairs to hold against llc on each CDNA chip")

// A mirForm is an instruction in LLVM's machine IR, with the chips that have it. In its text, v4 stands
// for four VGPRs, a4 for AGPRs, s2 for SGPRs, and c4 for those that the chip's matrix unit can write.
type mirForm struct{ chips, text string }

const (
	allCDNA    = "gfx908 gfx90a gfx942 gfx950"
	beforeMI3  = "gfx908 gfx90a"
	fromGFX90A = "gfx90a gfx942 gfx950"
	fromGFX942 = "gfx942 gfx950"
	usesExec   = ", implicit $exec"
	usesMode   = ", implicit $mode" + usesExec
)

func mfma(chips, name string, d, ab int) mirForm {
	return mirForm{chips, fmt.Sprintf("<c%d> = V_MFMA_%s_<cd>e64 <v%d>, <v%[3]d>, <c%[1]d>, 0, 0, 0%[4]s", d, name, ab, usesMode)}
}

var matrixForms = []mirForm{
	mfma(allCDNA, "F32_4X4X1F32", 4, 1), mfma(allCDNA, "F32_16X16X4F32", 4, 1), mfma(allCDNA, "F32_32X32X2F32", 16, 1),
	mfma(allCDNA, "F32_4X4X4F16", 4, 2), mfma(allCDNA, "F32_16X16X16F16", 4, 2), mfma(allCDNA, "F32_32X32X8F16", 16, 2),
	mfma(allCDNA, "F32_32X32X4F16", 32, 2), mfma(beforeMI3, "I32_16X16X16I8", 4, 1), mfma("gfx942", "F32_16X16X8XF32", 4, 2),
	mfma(fromGFX90A, "F64_4X4X4F64", 2, 2), mfma(fromGFX90A, "F64_16X16X4F64", 8, 2), mfma(fromGFX942, "F32_32X32X16_FP8_BF8", 16, 2),
	mfma("gfx950", "F32_16X16X32_F16", 4, 4), mfma("gfx950", "I32_32X32X32_I8", 16, 4),
	{allCDNA, "<c4> = V_MFMA_F32_4X4X1F32_<cd>e64 <a1>, <a1>, 0, 0, 0, 0" + usesMode},
	{fromGFX942, "<c4> = V_SMFMAC_F32_16X16X32_F16_e64 <v2>, <v4>, <v1>, 0, 0, <same>" + usesMode},
	{"gfx950", "<c16> = V_MFMA_F32_32X32X64_F8F6F4_f8_f8_<cd>e64 <v8>, <v8>, <c16>, 0, 0" + usesMode},
	{"gfx950", "<c4> = V_MFMA_SCALE_F32_16X16X128_F8F6F4_f4_f4_<cd>e64 <v4>, <v4>, <c4>, 4, 4, <v1>, <v1>, 0, 0" + usesMode},
}

var otherForms = []mirForm{
	{allCDNA, "<v1> = V_ADD_F32_e32 <v1>, <v1>" + usesMode},
	{allCDNA, "<v1> = V_MOV_B32_e32 <s1>" + usesExec},
	{allCDNA, "<v1> = V_RCP_F32_e32 <v1>" + usesMode},
	{allCDNA, "<v2> = V_SQRT_F64_e32 <v2>" + usesMode},
	{allCDNA, "<v2> = V_FMA_F64_e64 0, <v2>, 0, <v2>, 0, <v2>, 0, 0" + usesMode},
	{allCDNA, "<a1> = V_ACCVGPR_WRITE_B32_e64 <v1>" + usesExec},
	{allCDNA, "<v1> = V_ACCVGPR_READ_B32_e64 <a1>" + usesExec},
	{allCDNA, "<s2> = V_CMP_EQ_U32_e64 <v1>, <v1>" + usesExec},
	{allCDNA, "V_CMPX_EQ_U32_e32 0, <v1>, implicit-def $vcc, implicit-def $exec" + usesExec},
	{allCDNA, "<v1> = V_CNDMASK_B32_e64 0, <v1>, 0, <v1>, <s2>" + usesExec},
	{allCDNA, "<v1> = V_ADDC_U32_e32 <v1>, <v1>, implicit-def $vcc, implicit $vcc" + usesExec},
	{allCDNA, "<s1> = V_READFIRSTLANE_B32 <v1>" + usesExec},
	{allCDNA, "<s1> = V_READLANE_B32 <v1>, <s1>"},
	{allCDNA, "<v1> = V_WRITELANE_B32 <s1>, 0, <same>"},
	{allCDNA, "<v1> = V_MOV_B32_dpp <same>, <v1>, 273, 15, 15, 0" + usesExec},
	{allCDNA, "<v1> = V_MOV_B32_sdwa 0, <v1>, 0, 5, 0, 6" + usesExec},
	{allCDNA, "<v1> = V_ADD_I16_e64 8, <v1>, 0, <v1>, 0, 0" + usesExec},
	{allCDNA, "<v1> = V_PK_ADD_U16 8, <v1>, 8, <v1>, 0, 0, 0, 0, 0" + usesExec},
	{allCDNA, "<v1> = V_DOT4_I32_I8 8, <v1>, 8, <v1>, 8, <v1>, 0, 0, 0" + usesExec},
	{allCDNA, "<v1> = V_DOT2C_F32_F16_e32 <v1>, <v1>, <same>" + usesMode},
	{allCDNA, "GLOBAL_STORE_DWORDX4 <v2>, <v4>, 0, 0" + usesExec},
	{allCDNA, "<v1> = GLOBAL_LOAD_DWORD_SADDR <s2>, <v1>, 0, 0" + usesExec},
	{allCDNA, "<v2> = DS_READ_B64_gfx9 <v1>, 0, 0" + usesExec},
	{fromGFX90A, "GLOBAL_STORE_DWORDX4 <v2>, <a4>, 0, 0" + usesExec},
	{"gfx950", "<v1>, $vgpr3 = V_PERMLANE32_SWAP_B32_e32 <same>, $vgpr3" + usesExec},
}

var mirOperand = regexp.MustCompile(`<[a-z]+\d*>`)

// fill picks registers from few, so that most pairs share some.
func (f mirForm) fill(r *rand.Rand, resultsInAGPRs bool) string {
	var first string
	return mirOperand.ReplaceAllStringFunc(f.text, func(word string) string {
		switch word {
		case "<same>":
			return first
		case "<cd>":
			return map[bool]string{false: "vgprcd_"}[resultsInAGPRs]
		}
		file := map[byte]string{'v': "vgpr", 'a': "agpr", 's': "sgpr", 'c': map[bool]string{true: "agpr", false: "vgpr"}[resultsInAGPRs]}[word[1]]
		count, _ := strconv.Atoi(word[2 : len(word)-1])
		base, names := []int{0, 0, 2, 40}[r.IntN(4)], make([]string, count)
		for i := range names {
			names[i] = fmt.Sprint(file, base+i)
		}
		tuple := "$" + strings.Join(names, "_")
		if first == "" {
			first = tuple
		} else if word[1] == 'c' && count > 4 && base != 40 && !strings.HasPrefix(first, "$"+file+"40") {
			return first // a wide C is D itself, or apart from it
		}
		return tuple
	})
}

// randomPair returns two instructions, perhaps with a third or a branch between them that shares no register.
func randomPair(r *rand.Rand, chip string) string {
	resultsInAGPRs := chip == "gfx908" || r.IntN(3) == 0
	pick := func() string {
		for {
			forms := [][]mirForm{matrixForms, otherForms, otherForms}[r.IntN(3)]
			if f := forms[r.IntN(len(forms))]; strings.Contains(f.chips, chip) {
				return f.fill(r, resultsInAGPRs)
			}
		}
	}
	const move, branch = "$sgpr20 = S_MOV_B32 0 / ", "S_CBRANCH_SCC0 %bb.3, implicit $scc\n  bb.2: / "
	between := []string{"", "", "", "", move, branch + move + move + "\n  bb.3: / ", "$vgpr100 = V_ACCVGPR_READ_B32_e64 $agpr100" + usesExec + " / "}
	if chip != "gfx908" {
		between[len(between)-1] = "$vgpr100_vgpr101 = V_MFMA_F64_4X4X4F64_vgprcd_e64 $vgpr102_vgpr103, $vgpr102_vgpr103, 0, 0, 0, 0" + usesMode + " / "
	}
	return pick() + " / " + between[r.IntN(len(between))] + pick()
}

// llc leaves just the wait states that it holds necessary, so the lint has to find none missing and none to spare.
func TestWaitStatesOfCDNAAreLLVMs(t *testing.T) {
	for chip := range strings.FieldsSeq(allCDNA) {
		t.Run(chip, func(t *testing.T) {
			m, r := builtin(t, chip), rand.New(rand.NewPCG(1, 4))
			bodies := make([]string, testenv.Trials(*llcPairs))
			for i := range bodies {
				bodies[i] = randomPair(r, chip)
			}
			padded, omitted := 0, 0
			for _, k := range runLLC(t, "llc-22", "post-RA-hazard-rec", m, bodies) {
				k.Stage, k.Module.XNACK = kernel.Compute, kernel.On
				found := findSpacing(flow.New(k), hazardRules, m)
				for _, h := range slices.Concat(found.hazards, found.contested) {
					if isOmittedByLLVM(k, &h) {
						omitted++
					} else {
						t.Errorf("line %d needs %d states after line %d:%s", h.second+1, h.needs, h.first+1, listingOf(k))
					}
				}
				if long := findLongNops(k, &found); len(long) > 0 {
					t.Errorf("%d states are enough on line %d:%s", long[0].enough, long[0].index+1, listingOf(k))
				}
				if slices.ContainsFunc(k.Code, func(in kernel.Instruction) bool { return in.Op.Has(isa.Nop) }) {
					padded++
				}
			}
			if t.Logf("llc pads %d of %d pairs, and omits what the manual asks in %d", padded, len(bodies), omitted); padded < len(bodies)/10 {
				t.Error("too few pairs have a hazard")
			}
		})
	}
}

// isOmittedByLLVM knows the manual's own rules, and LLVM's fault of chaining any two opcodes on one accumulator.
func isOmittedByLLVM(k *kernel.Kernel, h *hazard) bool {
	a, b := &k.Code[h.first].Inst, &k.Code[h.second].Inst
	return h.rule.onlyIn == manual || isMatrix(a) && isMatrix(b) && a.Op != b.Op && a.Dst == b.Src[2]
}

func listingOf(k *kernel.Kernel) string {
	var text strings.Builder
	for i := range k.Code {
		text.WriteString("\n" + k.Code[i].Text)
	}
	return text.String()
}
