package isa

// The names of the numbers in immediate fields. A listing may leave out the
// prefix, and may use either case.

type names struct {
	prefix string
	words  []string
}

var (
	hwRegNames = names{"hw_reg_", []string{1: "mode", "status", "trapsts", "hw_id", "gpr_alloc", "lds_alloc", "ib_sts"}}

	messageNames = names{"msg_", []string{1: "interrupt", "gs", "gs_done", 15: "sysmsg"}}
	gsOpNames    = names{"gs_op_", []string{"nop", "cut", "emit", "emit_cut"}}
	sysOpNames   = names{"sysmsg_op_", []string{1: "ecc_err_interrupt", "reg_rd", "host_trap_ack", "ttrace_pc"}}

	dataFormatNames = names{"buf_data_format_", []string{"invalid", "8", "16", "8_8", "32", "16_16", "10_11_11", "11_11_10",
		"10_10_10_2", "2_10_10_10", "8_8_8_8", "32_32", "16_16_16_16", "32_32_32", "32_32_32_32", "reserved_15"}}
	numberFormatNames = names{"buf_num_format_", []string{"unorm", "snorm", "uscaled", "sscaled", "uint", "sint", "snorm_ogl", "float"}}

	interpNames = names{"", []string{"p10", "p20", "p0"}}

	indexModeNames = names{"", []string{"src0", "src1", "src2", "dst"}}
	partNames      = names{"", []string{"byte_0", "byte_1", "byte_2", "byte_3", "word_0", "word_1", "dword"}}
	unusedNames    = names{"unused_", []string{"pad", "sext", "preserve"}}
	clrxPartNames  = [...]names{
		{"", []string{"byte0", "byte1", "byte2", "byte3", "word0", "word1"}},
		{"", []string{"b0", "b1", "b2", "b3", "w0", "w1", "dw"}},
	}
)

const (
	messageInterrupt = 1
	messageGS        = 2
	messageGSDone    = 3
	messageSystem    = 15
	defaultFormat    = 1 // 8 bits, unorm
)

var exportTargets = [...]struct {
	name         string
	first, count int32
}{{"mrtz", 8, 1}, {"null", 9, 1}, {"mrt", 0, 8}, {"pos", FirstPositionTarget, 4}, {"param", FirstParameterTarget, 32}}

// is reports whether word is the lower-case ASCII name, in any case.
func is(word, name string) bool {
	if len(word) != len(name) {
		return false
	}
	for i := range len(word) {
		if lower(word[i]) != name[i] {
			return false
		}
	}
	return true
}

func lower(c byte) byte {
	if c-'A' < 26 {
		return c | 0x20
	}
	return c
}

func hasPrefix(word, prefix string) bool {
	return len(word) >= len(prefix) && is(word[:len(prefix)], prefix)
}

func (n *names) find(word string) (int64, bool) {
	if hasPrefix(word, n.prefix) {
		word = word[len(n.prefix):]
	}
	for i, w := range n.words {
		if w != "" && is(word, w) {
			return int64(i), true
		}
	}
	return 0, false
}

func (n *names) has(value int) bool { return value < len(n.words) && n.words[value] != "" }

// append appends a value's name in upper case, as LLVM prints it.
func (n *names) append(text []byte, value int) []byte {
	start := len(text)
	text = append(append(text, n.prefix...), n.words[value]...)
	for i := start; i < len(text); i++ {
		if text[i]-'a' < 26 {
			text[i] &^= 0x20
		}
	}
	return text
}
