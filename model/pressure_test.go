package model

import "testing"

func TestPressureByPort(t *testing.T) {
	m := modelOf(t, "tahiti")
	var p Pressure
	for _, text := range []string{"v_rcp_f32 v0, v1", "ds_write_b32 v0, v1", "s_mov_b32 s0, 0", "s_nop 3"} {
		c := m.Cost(parse(t, text), Place{}, Access{})
		p.Add(&c, 2, 4)
	}
	want, next := map[Port]float64{VALU: 32, SALU: 8, LDS: 32}, VALU
	for port, busy := range p.All() {
		if port != next || busy != want[port] || p.Busy(port) != busy || p.Ports()[port] != busy {
			t.Errorf("%s is busy for %g, want %s for %g", port, busy, next, want[next])
		}
		next++
	}
	if next < NumPorts || p.Busy(NoPort) != 0 || p.Busy(200) != 0 {
		t.Errorf("the ports end at %d, or one that does not exist is busy", next)
	}
}
