package compile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/lazyre"
)

var (
	unrollRemark = lazyre.New(`(?m)^(.*):(\d+):\d+: remark: unrolled loop by a factor of (\d+)`)
	// anyRemark takes in the includes that lead to a remark, and the source that it quotes.
	anyRemark = lazyre.New(`(?m)^(?:In file included from .*\n)*.*remark: .*\[-Rpass=loop-unroll\]\n(?:[ \d]* \|.*\n)*`)
)

// listUnrolledLoops keeps clang's remarks in the listing, since the trips that a user gives a
// source line are not those of its unrolled loop. A factor of 0 says that a line's copies differ.
func (j *job) listUnrolledLoops(remarks string) {
	var places []string
	factors := map[string]string{}
	for _, m := range unrollRemark().FindAllStringSubmatch(remarks, -1) {
		place := m[2] + " " + quoteString(j.restoreNames(m[1]))
		if !slices.Contains(places, place) {
			places, factors[place] = append(places, place), m[3]
		} else if factors[place] != m[3] {
			factors[place] = "0"
		}
	}
	if places == nil {
		j.listing.WriteString("; Unrolled: no loop in part\n")
	}
	for _, place := range places {
		fmt.Fprintf(&j.listing, "; Unrolled: %s %s\n", factors[place], place)
	}
}

func withoutRemarks(output string) string {
	if !strings.Contains(output, "remark: ") {
		return output
	}
	return anyRemark().ReplaceAllString(output, "")
}
