package lanes

import "github.com/gcnca/gcnca/isa"

// A spill is a VGPR that v_writelane has filled with scalars. Each comes back as
// the node that went in, so a spilled mask is still seen to restore EXEC.
type spill [isa.Lanes]ref

func (f *registerFile) spillIn(s slot) *spill {
	if c := f.cells[s]; c.lanes == allLanes && f.nodes[c.value].op == opSpill {
		return &f.spills[f.nodes[c.value].a]
	}
	return nil
}

func (f *registerFile) newSpill(lanes *spill) slot {
	f.spills = append(f.spills, *lanes)
	return f.newCell(cell{value: f.add(node{op: opSpill, a: ref(len(f.spills) - 1)}), lanes: allLanes})
}

func (f *registerFile) mergeSpills(mine spill, theirs *spill) slot {
	for l := range mine {
		if mine[l] != theirs[l] {
			mine[l] = unknown
		}
	}
	return f.newSpill(&mine)
}

func (f *registerFile) readLane(r isa.Reg, lane ref) ref {
	index, fixed := f.constantOf(lane)
	if lanes := f.spillIn(f.get(r)); lanes != nil && fixed {
		return lanes[index%isa.Lanes]
	}
	read := allLanes
	if fixed && f.stepper != nil {
		read = f.leaf(1 << (index % isa.Lanes))
	}
	return f.add(node{op: opReadLane, uniform: true, a: f.valueIn(f.get(r), read, f.layers), b: lane})
}

func (f *registerFile) writeLane(r isa.Reg, value, lane ref) {
	var lanes spill
	if index, fixed := f.constantOf(lane); fixed {
		if old := f.spillIn(f.get(r)); old != nil {
			lanes = *old
		}
		lanes[index%isa.Lanes] = value
	}
	f.set(r, f.newSpill(&lanes))
}
