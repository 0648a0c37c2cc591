package radv

// Mesa 26 can put a comment such as "// 0x8f8 blur.comp:10:0" before the instructions of a line,
// in the IR that its compiler has before scheduling. That mode changes the schedule, and the
// comments do not move with their instructions. So the registers come from another compilation,
// which prints the IR once they are chosen. A value has the same number in both.

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/lazyre"
	"github.com/gcnca/gcnca/kernel"
)

// FirstWithLines is the oldest release of Mesa whose lines are known to be those of the source.
const FirstWithLines = 26

// These are the two values of Request.Debug.
const (
	DebugLines     = "nirdebuginfo"
	DebugRegisters = "ir,vs,tcs,tes,gs,ps,cs"
)

var (
	irStage       = lazyre.New(`ACO shader stage: .*`)
	irBlock       = lazyre.New(`^BB(\d+):?\s*$`)
	irComment     = lazyre.New(`^\s*// (?:0x[0-9a-f]+ )?(.*):(\d+):\d+\s*$`)
	irInstruction = lazyre.New(`^\s+(?:[^%=]*(%\d+)(?::(\w+(?:\[\d+(?:-\d+)?\])?))?[^=]* = )?([a-z]\w+)`)
)

// An Origin is an instruction of the IR, which mostly becomes one of the code.
type Origin struct {
	Op  string // one that starts with "p_" may become any number of instructions
	Dst string // the first result's register, such as "v[2]", "s[8-11]" or "vcc", or ""
	kernel.Position
	block int
	key   string // names it in either compilation
}

func originsOf(ir string) (list []Origin) {
	block, place, seen := 0, kernel.Position{}, map[string]int{}
	for line := range strings.Lines(ir) {
		if m := irBlock().FindStringSubmatch(line); m != nil {
			block, _ = strconv.Atoi(m[1])
			place = kernel.Position{}
		} else if m := irComment().FindStringSubmatch(line); m != nil {
			place.Line, _ = strconv.Atoi(m[2])
			place.File = m[1]
		} else if m := irInstruction().FindStringSubmatch(line); m != nil && m[3] != "p_startpgm" && m[3] != "p_parallelcopy" {
			key := m[1]
			if key == "" || key == "%0" { // Those with no value, such as stores, keep their order.
				key = fmt.Sprint(block, m[3], seen[fmt.Sprint(block, m[3])])
				seen[fmt.Sprint(block, m[3])]++
			}
			list = append(list, Origin{m[3], m[2], place, block, key})
		}
	}
	return list
}

// Origins joins the lines of an executable that was compiled under DebugLines with the log of
// DebugRegisters, by block. It is nil if there are no lines, or if the two differ by more than their order.
func (e *Executable) Origins(log string) map[int][]Origin {
	twins := map[string]Origin{}
	for _, o := range originsOf(e.IR) {
		twins[o.key] = o
	}
	var own []Origin
	for part := range strings.SplitSeq(log, "After RA:") {
		if irStage().FindString(part) == irStage().FindString(e.IR) && strings.Contains(part, "s_endpgm") { // A long log is cut off.
			own = originsOf(part)
		}
	}
	byBlock, strangers, located := map[int][]Origin{}, 0, false
	for _, o := range own {
		// The choice of registers may change an opcode's end, as from v_mad to v_mac.
		if twin, ok := twins[o.key]; !ok || twin.block != o.block || !strings.HasPrefix(twin.Op, o.Op[:min(len(o.Op), len("v_ma"))]) {
			strangers++
		} else if twin.Line > 0 {
			o.Position, located = twin.Position, true
		}
		byBlock[o.block] = append(byBlock[o.block], o)
	}
	if !located || strangers > len(own)/10 {
		return nil
	}
	return byBlock
}

// BlockStarts gives, by its offset in bytes, the number of each block that has code.
func (e *Executable) BlockStarts() map[int]int {
	starts, at, last := map[int]int{}, 0, 0
	for line := range strings.Lines(e.Assembly) {
		if m := irBlock().FindStringSubmatch(line); m != nil {
			starts[at], _ = strconv.Atoi(m[1])
		} else if repeats := repeatsIn(line); repeats > 0 {
			at += repeats * last
		} else if _, hex, ok := strings.Cut(line, ";"); ok {
			last = 4 * len(strings.Fields(hex))
			at += last
		}
	}
	return starts
}
