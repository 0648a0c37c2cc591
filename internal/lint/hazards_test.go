package lint

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/machines"
)

func TestEveryWaitStateFigureHasARule(t *testing.T) {
	for field := range reflect.TypeFor[machines.WaitStates]().Fields() {
		if field.Type.Kind() != reflect.Int {
			continue
		}
		var figures machines.WaitStates
		reflect.ValueOf(&figures).Elem().FieldByIndex(field.Index).SetInt(1)
		if !slices.ContainsFunc(hazardRules, func(r hazardRule) bool { return r.states != nil && r.states(&figures) > 0 }) {
			t.Errorf("no rule reads %s", field.Name)
		}
	}
}

func TestAFigureTurnsItsRuleOnAndOff(t *testing.T) {
	for code, key := range map[string]string{
		"v_readfirstlane_b32 s3, v0 / load1":                                            "valu_to_vmem",
		"v_readfirstlane_b32 s9, v0 / buffer_load_dword v1, off, s[0:3], s9":            "valu_to_vmem",
		"v_readfirstlane_b32 s9, v0 / image_sample v1, v[2:3], s[0:7], s[8:11] dmask:1": "valu_to_vmem",
		"s_mov_b32 m0, 0 / s_sendmsg 1":                                                 "m0_to_message",
		"s_mov_b32 m0, 0 / lds1 gds":                                                    "m0_to_message",
		"s_setvskip s0, 0 / s_getreg_b32 s0, hwreg(1)":                                  "setvskip_to_getreg",
		"s_setreg_b32 hwreg(1, 0, 4), s0 / s_setreg_b32 hwreg(1, 4, 4), s0":             "setreg_to_setreg",
		"s_mov_b32 s15, 0 / s_cbranch_vccz a / a: / s_endpgm":                           "vcc_alias_to_branch",
	} {
		k := codetest.Load(t, expand(code))
		k.Declared.AllocatedSGPRs = 16
		for _, states := range []int{0, 3} {
			m, err := pitcairn(t).Set("wait_states."+key, fmt.Sprint(states))
			if err != nil {
				t.Fatal(err)
			}
			hazards := findSpacing(flow.New(k), hazardRules, m).hazards
			if len(hazards) != min(states, 1) || states > 0 && hazards[0].lacks() != states {
				t.Errorf("%s, with %s = %d: got %+v", code, key, states, hazards)
			}
		}
	}
}
