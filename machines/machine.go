// Package machines describes GCN chips and boards. Every hardware
// figure lives in a TOML file, with a grade that says how far to trust it and a
// source. Load reads a built-in machine or a user's file.
package machines

import "github.com/gcnca/gcnca/isa"

// A Machine is one board. Treat it as read-only, and use Set to get a changed
// copy. All cycles are shader clocks. A turn is the time between two visits to
// one SIMD; a unit cycle is one cycle of a pipe that the four SIMDs share.
//
// A figure's "fig" tag gives its key in a file, its unit, and its least and
// greatest value. A word in place of the greatest is a key of archLimits. A new
// figure needs the tag added:"true" and a default: see defaults.go.
type Machine struct {
	Name      string // such as "pitcairn" or "hd7850"
	Board     string // such as "Radeon HD 7870"
	Processor string // LLVM's name for the chip, such as "verde" or "gfx900"
	Target    string // such as "gfx601"
	// Arch is the instruction set of the code that it runs: the key isa in a file.
	Arch isa.Arch

	Chip         Chip         `fig:"chip"`
	Unit         Unit         `fig:"unit"`
	Registers    Registers    `fig:"registers"`
	Cycles       Cycles       `fig:"cycles"`
	Matrix       Matrix       `fig:"matrix"`
	Fetch        Fetch        `fig:"fetch"`
	SMEM         SMEM         `fig:"smem"`
	LDS          LDS          `fig:"lds"`
	VMEM         VMEM         `fig:"vmem"`
	Export       Export       `fig:"export"`
	Latency      Latency      `fig:"latency"`
	Cache        Cache        `fig:"cache"`
	Counters     Counters     `fig:"counters"`
	WaitStates   WaitStates   `fig:"wait_states"`
	MatrixStates MatrixStates `fig:"matrix_states"`
	Assume       Assume       `fig:"assume"`

	origins    []origin          // by position in the schema
	references map[string]string // a source's short name to its full reference
	overrides  []string          // the keys given to Set
}

// Chip holds the figures of the whole chip and its memory.
type Chip struct {
	ComputeUnits        int     `fig:"compute_units units 1 1024" doc:"compute units"`
	ClockMHz            float64 `fig:"clock_mhz MHz 10 10000" doc:"shader clock"`
	DRAMGBPerSecond     float64 `fig:"dram_gb_per_s GB/s 1 100000" doc:"peak DRAM bandwidth"`
	DRAMReadEfficiency  float64 `fig:"dram_read_efficiency share 0.1 1" doc:"share of the peak that a stream of reads reaches"`
	DRAMWriteEfficiency float64 `fig:"dram_write_efficiency share 0.1 1" doc:"share of the peak at which stores and atomics move"`
	BusBits             int     `fig:"bus_bits bits 8 8192" doc:"memory bus width (not used in timing)"`
	L2KiB               int     `fig:"l2_kib KiB 1 1048576" doc:"L2 size, of all dies together"`
	L2Slices            int     `fig:"l2_slices slices 1 1024" doc:"L2 slices, of all dies together"`
	L2SliceBytes        int     `fig:"l2_slice_bytes bytes/cycle 1 1024" doc:"bandwidth of one L2 slice"`
	ShaderEngines       int     `fig:"shader_engines engines 1 64" doc:"shader engines"`
	WaveLaunchCycles    int     `fig:"wave_launch_cycles cycles 1 1024" doc:"time for one engine to launch a compute wave"`
	PixelLaunchCycles   int     `fig:"pixel_launch_cycles cycles 1 1024" doc:"time for one rasteriser to launch a pixel wave"`

	// GroupLaunchCycles is zero on a machine without the figure.
	GroupLaunchCycles int  `fig:"group_launch_cycles cycles 0 1024" added:"true" doc:"time for a die to launch a group"`
	XNACK             bool `fig:"xnack" added:"true" doc:"memory instructions are replayed after a page fault"`

	Dies               int     `fig:"dies dies 1 64" added:"true" doc:"dies, each with an L2 of its own and an equal share of the compute units"`
	SustainedClock     float64 `fig:"sustained_clock share 0.1 1" added:"true" doc:"share of the top clock that the board holds under load"`
	MatrixClock        float64 `fig:"matrix_clock share 0.1 1" added:"true" doc:"share of the sustained clock that the board holds while its matrix units never pause"`
	ExpectedSpread     float64 `fig:"expected_spread times 1 100" added:"true" doc:"factor by which a kernel's time may differ from the expected one, either way"`
	LaunchMicroseconds float64 `fig:"launch_us microseconds 0 1000" added:"true" doc:"time of a dispatch that does nothing"`

	// These are zero on a machine without them, whose L2 reaches its peak.
	L2ReadEfficiency  float64 `fig:"l2_read_efficiency share 0.05 1" added:"true" doc:"share of the slices' bandwidth that reads reach"`
	L2WriteEfficiency float64 `fig:"l2_write_efficiency share 0.05 1" added:"true" doc:"share of the slices' bandwidth that stores and atomics reach"`

	// These are zero on a machine with no cache between L2 and DRAM.
	LLCMiB         int     `fig:"llc_mib MiB 1 65536" added:"true" doc:"size of the last-level cache, which all dies share"`
	LLCGBPerSecond float64 `fig:"llc_gb_per_s GB/s 1 1000000" added:"true" doc:"peak bandwidth of the last-level cache"`
}

// Unit is the shape of a compute unit. The figures that admit one value only
// define the architecture.
type Unit struct {
	SIMDs         int `fig:"simds SIMDs 4 4" doc:"SIMDs in a compute unit"`
	WaveLanes     int `fig:"wave_lanes lanes 64 64" doc:"lanes in a wave"`
	TurnCycles    int `fig:"turn_cycles cycles 4 4" doc:"time between two issue turns of a SIMD"`
	WavesPerSIMD  int `fig:"waves_per_simd waves 1 16" doc:"wave slots of a SIMD"`
	IssuePerTurn  int `fig:"issue_per_turn instructions 1 6" doc:"most instructions in a turn, each of another wave and category"`
	MaxGroups     int `fig:"max_groups groups 1 64" doc:"most groups of more than one wave in a compute unit"`
	MaxGroupWaves int `fig:"max_group_waves waves 1 16" doc:"most waves in a group"`

	YoungestFirst float64 `fig:"youngest_first share 0 0.25" added:"true" doc:"turns in which the youngest ready wave goes first, and not the oldest"`
}

// Registers describes the register files.
type Registers struct {
	VGPRsPerSIMD int `fig:"vgprs_per_simd registers 4 4096" doc:"VGPRs that a SIMD's waves share"`
	VGPRGranule  int `fig:"vgpr_granule registers 1 64" doc:"step in which VGPRs are allocated"`
	MaxVGPRs     int `fig:"max_vgprs registers 4 vector_regs" doc:"most VGPRs for a wave"`
	SGPRsPerSIMD int `fig:"sgprs_per_simd registers 8 4096" doc:"SGPRs that a SIMD's waves share"`
	SGPRGranule  int `fig:"sgpr_granule registers 1 128" doc:"step in which SGPRs are allocated"`
	MaxSGPRs     int `fig:"max_sgprs registers 8 128" doc:"most SGPRs for a wave, VCC included"`
	VCCSGPRs     int `fig:"vcc_sgprs registers 0 8" doc:"SGPRs that VCC takes"`
	TrapSGPRs    int `fig:"trap_sgprs registers 0 64" doc:"SGPRs that a trap handler adds"`

	// A wave reserves the largest of these and VCCSGPRs that applies, not their sum.
	FlatScratchSGPRs int `fig:"flat_scratch_sgprs registers 0 16" added:"true" doc:"SGPRs that a wave with flat_scratch reserves, VCC included"`
	XNACKSGPRs       int `fig:"xnack_sgprs registers 0 16" added:"true" doc:"SGPRs that a wave with xnack_mask reserves, VCC included"`

	// These are zero on a machine without AGPRs.
	MaxAGPRs          int  `fig:"max_agprs registers 4 256" added:"true" doc:"most AGPRs for a wave"`
	AGPRAlignment     int  `fig:"agpr_alignment registers 0 64" added:"true" doc:"AGPRs follow a wave's VGPRs in one file, from a multiple of this; with 0 they have a file of their own, and a wave takes as much of both"`
	AlwaysFlatScratch bool `fig:"always_flat_scratch" added:"true" doc:"every wave reserves the SGPRs of flat_scratch"`
}

// Cycles gives how long an instruction of each class holds its wave.
type Cycles struct {
	VALU        int `fig:"valu cycles 4 1024" doc:"full-rate vector ALU"`
	Cvt32       int `fig:"cvt32 cycles 4 1024" doc:"conversions without f64"`
	Trans32     int `fig:"trans32 cycles 4 1024" doc:"f32 transcendentals"`
	Mul32       int `fig:"mul32 cycles 4 1024" doc:"32-bit integer multiplies"`
	QSAD        int `fig:"qsad cycles 4 1024" doc:"quad sums of absolute differences"`
	Div32       int `fig:"div32 cycles 4 1024" doc:"f32 division steps"`
	FMA32       int `fig:"fma32 cycles 4 1024" doc:"f32 fused multiply-add"`
	Add64       int `fig:"add64 cycles 4 1024" doc:"f64 add, min, max and exponent operations"`
	DivScale64  int `fig:"div_scale64 cycles 4 1024" doc:"v_div_scale_f64"`
	Cvt64       int `fig:"cvt64 cycles 4 1024" doc:"conversions to and from f64"`
	Int64       int `fig:"int64 cycles 4 1024" doc:"64-bit shifts and compares"`
	Mul64       int `fig:"mul64 cycles 4 1024" doc:"f64 multiply and fused multiply-add"`
	Trans64     int `fig:"trans64 cycles 4 1024" doc:"f64 transcendentals"`
	Interp      int `fig:"interp cycles 4 1024" doc:"interpolation"`
	SALU        int `fig:"salu cycles 4 1024" doc:"scalar ALU"`
	SALU8       int `fig:"salu8 cycles 4 1024" doc:"saveexec and setreg"`
	Branch      int `fig:"branch cycles 4 1024" doc:"a branch that is not taken"`
	BranchTaken int `fig:"branch_taken cycles 4 1024" doc:"a taken branch"`
	Jump        int `fig:"jump cycles 4 1024" doc:"a call, a return, a fork or a join"`
	Nop         int `fig:"nop cycles 4 1024" doc:"each repeat of s_nop"`
	Sleep       int `fig:"sleep cycles 4 1024" doc:"each step of s_sleep"`
	Control     int `fig:"control cycles 4 1024" doc:"a wait or barrier that is already met, s_setprio, s_endpgm"`
	Message     int `fig:"message cycles 4 1024" doc:"s_sendmsg"`
	MemoryIssue int `fig:"memory_issue cycles 4 1024" doc:"issue of an LDS, vector memory or export instruction"`

	Mad64      int `fig:"mad64 cycles 4 1024" added:"true" doc:"32-bit integer multiply with a 64-bit add"`
	Trans16    int `fig:"trans16 cycles 4 1024" added:"true" doc:"f16 transcendentals"`
	Swap       int `fig:"swap cycles 4 1024" added:"true" doc:"v_swap_b32"`
	Packed32   int `fig:"packed32 cycles 4 1024" added:"true" doc:"packed f32 arithmetic and v_pk_mov_b32"`
	CvtSmall   int `fig:"cvt_small cycles 4 1024" added:"true" doc:"conversions to and from bf16 and floats of 8 bits or fewer"`
	CvtSmall32 int `fig:"cvt_small32 cycles 4 1024" added:"true" doc:"such conversions of 32 values"`
	AccMove    int `fig:"acc_move cycles 4 1024" added:"true" doc:"moves to and from AGPRs"`
	LaneSwap   int `fig:"lane_swap cycles 4 1024" added:"true" doc:"v_permlane16_swap_b32, v_permlane32_swap_b32"`
	Barrier    int `fig:"barrier cycles 4 1024" added:"true" doc:"s_barrier, for the last wave to arrive; else as control"`
}

// Matrix describes the matrix unit of each SIMD, and is all zero on a machine
// without one. An instruction holds the unit while its wave goes on, and closes
// the vector ALU to every wave of the SIMD for the first part of that time.
// Narrow inputs are all but f32 and f64.
type Matrix struct {
	Blocks32        int `fig:"blocks32 cycles 4 1024" added:"true" doc:"unit time: several blocks of 32x32"`
	Blocks16        int `fig:"blocks16 cycles 4 1024" added:"true" doc:"unit time: several blocks of 16x16"`
	Blocks4         int `fig:"blocks4 cycles 4 1024" added:"true" doc:"unit time: several blocks of 4x4"`
	Single32        int `fig:"single32 cycles 4 1024" added:"true" doc:"unit time: 32x32 of f32"`
	Single16        int `fig:"single16 cycles 4 1024" added:"true" doc:"unit time: 16x16 of f32"`
	Narrow32        int `fig:"narrow32 cycles 4 1024" added:"true" doc:"unit time: 32x32 of narrow inputs, dense or sparse"`
	Narrow16        int `fig:"narrow16 cycles 4 1024" added:"true" doc:"unit time: 16x16 of narrow inputs, dense or sparse"`
	Double16        int `fig:"double16 cycles 4 1024" added:"true" doc:"unit time: 16x16 of f64"`
	Double4         int `fig:"double4 cycles 4 1024" added:"true" doc:"unit time: 4x4 of f64"`
	MixedByteFactor int `fig:"mixed_byte_factor times 1 4" added:"true" doc:"f8f6f4 with an 8-bit operand against one without"`
	Chain           int `fig:"chain cycles 0 1024" added:"true" doc:"what it adds to wait for the accumulator of the one before"`

	Issue                int  `fig:"issue cycles 4 1024" added:"true" doc:"time for which it holds its own wave"`
	IssueMemory          int  `fig:"issue_memory cycles 4 1024" added:"true" doc:"least time until its wave's next LDS or vector memory instruction"`
	Closed               int  `fig:"closed cycles 4 1024" added:"true" doc:"vector ALU closed: dense, unless a figure below applies"`
	ClosedSparse         int  `fig:"closed_sparse cycles 4 1024" added:"true" doc:"vector ALU closed: sparse"`
	ClosedNewest         int  `fig:"closed_newest cycles 4 1024" added:"true" doc:"vector ALU closed: the opcodes that gfx950 added"`
	ClosedMixedByte      int  `fig:"closed_mixed_byte cycles 4 1024" added:"true" doc:"vector ALU closed: f8f6f4 with an 8-bit operand"`
	ClosedNewestSparse32 int  `fig:"closed_newest_sparse32 cycles 4 1024" added:"true" doc:"vector ALU closed: the sparse 32x32 ones among those"`
	SingleCloses         bool `fig:"single_closes" added:"true" doc:"f32 inputs close the vector ALU for the whole unit time, as f64 ones do"`

	PackedWaits bool `fig:"packed_waits" added:"true" doc:"packed f32 instructions wait until the matrix unit is free"`
	PackedAfter int  `fig:"packed_after cycles 0 128" added:"true" doc:"and for so long after that"`
}

// Fetch holds the delays that hold one wave and no unit. A position is a
// dword's index in an aligned fetch block.
type Fetch struct {
	BlockDwords      int  `fig:"block_dwords dwords 1 64" doc:"size of a fetch block"`
	LongFrom         int  `fig:"long_from position 0 64" doc:"first position at which an 8-byte instruction is late"`
	LongCycles       int  `fig:"long_cycles cycles 0 64" doc:"delay of such an instruction"`
	TargetAfter      int  `fig:"target_after position 0 64" doc:"last position that a forward jump reaches with no delay"`
	TargetCycles     int  `fig:"target_cycles cycles 0 64" doc:"delay for each position past it"`
	NotTakenAfter    int  `fig:"not_taken_after position 0 64" doc:"last position at which a branch falls through with no delay"`
	NotTakenCycles   int  `fig:"not_taken_cycles cycles 0 64" doc:"delay for each position past it"`
	VALUToSALU       int  `fig:"valu_to_salu cycles 0 128" doc:"least time from a vector add or lane read that writes SGPRs to a scalar ALU instruction"`
	VALUToSALUAlways bool `fig:"valu_to_salu_always" doc:"that delay holds even where the scalar instruction does not read the result"`
	MaskBranch       int  `fig:"mask_branch cycles 0 64" doc:"delay of a branch on VCCZ or EXECZ straight after a write of VCC or EXEC"`
	SCCBranch        int  `fig:"scc_branch cycles 0 64" doc:"delay of a branch on SCC straight after a write of SCC, VCC or EXEC"`

	StraddlingTarget  int  `fig:"straddling_target cycles 0 64" added:"true" doc:"delay of a taken branch whose target lies in two fetch blocks"`
	ComparesDelaySALU bool `fig:"compares_delay_salu" added:"true" doc:"valu_to_salu holds after every vector write of an SGPR or VCC"`
}

// SMEM holds the costs of scalar loads. Scalar stores and atomics issue as narrow loads do.
type SMEM struct {
	Issue          int `fig:"issue cycles 4 1024" doc:"issue of a load of up to 4 dwords"`
	IssueX8        int `fig:"issue_x8 cycles 4 1024" doc:"issue of a load of 8 dwords"`
	IssueX16       int `fig:"issue_x16 cycles 4 1024" doc:"issue of a load of 16 dwords"`
	DwordsPerCycle int `fig:"dwords_per_cycle dwords 1 64" doc:"rate at which the scalar cache returns data"`
}

// LDS describes the local data share. Each kind of access has a time on the
// port that two SIMDs share, and one on the whole unit with no bank conflict.
type LDS struct {
	Bytes         int `fig:"bytes bytes 256 1048576" doc:"LDS of a compute unit"`
	MaxGroupBytes int `fig:"max_group_bytes bytes 256 1048576" doc:"most LDS for a group"`
	Granule       int `fig:"granule bytes 4 65536" doc:"step in which LDS is allocated"`
	Banks         int `fig:"banks banks 1 64" doc:"banks"`
	BankBytes     int `fig:"bank_bytes bytes 4 4" doc:"width of a bank"`
	ConflictLanes int `fig:"conflict_lanes lanes 1 64" doc:"lanes that are checked together for conflicts"`
	SIMDsPerPort  int `fig:"simds_per_port SIMDs 2 2" doc:"SIMDs that share a port"`

	Read32Port     int `fig:"read32_port cycles 1 128" doc:"port time: a read of up to 32 bits, a swizzle"`
	Read32         int `fig:"read32 cycles 1 128" doc:"unit time: a read of up to 32 bits, a swizzle"`
	Read64Port     int `fig:"read64_port cycles 1 128" doc:"port time: a read of 64 bits or two dwords"`
	Read64         int `fig:"read64 cycles 1 128" doc:"unit time: a read of 64 bits or two dwords"`
	Read128Port    int `fig:"read128_port cycles 1 128" doc:"port time: two reads of 64 bits"`
	Read128        int `fig:"read128 cycles 1 128" doc:"unit time: two reads of 64 bits"`
	Write32Port    int `fig:"write32_port cycles 1 128" doc:"port time: a write or atomic with one data dword"`
	Write32        int `fig:"write32 cycles 1 128" doc:"unit time: a write or atomic with one data dword"`
	Write2x32Port  int `fig:"write2x32_port cycles 1 128" doc:"port time: a two-address write or an atomic with two data dwords"`
	Write2x32      int `fig:"write2x32 cycles 1 128" doc:"unit time: a two-address write or an atomic with two data dwords"`
	Write64Port    int `fig:"write64_port cycles 1 128" doc:"port time: ds_write_b64"`
	Write64        int `fig:"write64 cycles 1 128" doc:"unit time: ds_write_b64"`
	Write2x64Port  int `fig:"write2x64_port cycles 1 128" doc:"port time: a write or atomic with four data dwords"`
	Write2x64      int `fig:"write2x64 cycles 1 128" doc:"unit time: a write or atomic with four data dwords"`
	Exchange2x64   int `fig:"exchange2x64 cycles 1 128" doc:"unit time: a two-address exchange of 64 bits"`
	Source2x32Port int `fig:"src2_32_port cycles 1 128" doc:"port time: a 32-bit src2 operation"`
	Source2x32     int `fig:"src2_32 cycles 1 128" doc:"unit time: a 32-bit src2 operation"`
	Source2x64Port int `fig:"src2_64_port cycles 1 128" doc:"port time: a 64-bit src2 operation"`
	Source2x64     int `fig:"src2_64 cycles 1 128" doc:"unit time: a 64-bit src2 operation"`

	ReadB128Port  int `fig:"read_b128_port cycles 1 128" added:"true" doc:"port time: ds_read_b96, ds_read_b128"`
	ReadB128      int `fig:"read_b128 cycles 1 128" added:"true" doc:"unit time: ds_read_b96, ds_read_b128"`
	WriteB96Port  int `fig:"write_b96_port cycles 1 128" added:"true" doc:"port time: ds_write_b96"`
	WriteB96      int `fig:"write_b96 cycles 1 128" added:"true" doc:"unit time: ds_write_b96"`
	WriteB128Port int `fig:"write_b128_port cycles 1 128" added:"true" doc:"port time: ds_write_b128"`
	WriteB128     int `fig:"write_b128 cycles 1 128" added:"true" doc:"unit time: ds_write_b128"`
	PermutePort   int `fig:"permute_port cycles 1 128" added:"true" doc:"port time: ds_permute_b32, ds_bpermute_b32"`
	Permute       int `fig:"permute cycles 1 128" added:"true" doc:"unit time: ds_permute_b32, ds_bpermute_b32"`
	FlatPort      int `fig:"flat_port cycles 0 128" added:"true" doc:"port time: a flat access, which goes to LDS as well as to vector memory"`

	WritesHoldWave bool `fig:"writes_hold_wave" added:"true" doc:"a write, an atomic or a permute holds its wave for its port time"`
	QueueDepth     int  `fig:"queue_depth instructions 1 64" added:"true" doc:"instructions that wait for a port before the next stalls its wave"`
	Fill           int  `fig:"fill cycles 0 128" added:"true" doc:"unit time: each dword of a vector load into LDS"`

	// The banks serve a wide access in phases, each of which costs its busiest bank.
	// A figure has a bit for each lane of the first phase. The next phase is the same
	// pattern, with each lane number XORed with that of the first lane not yet served.
	// They are zero on a machine that checks ConflictLanes together at every width.
	Phase64       int64 `fig:"phase64 lane-mask 1 4294967295" added:"true" doc:"first phase: 64 bits, but for ds_read_b64"`
	Phase128      int64 `fig:"phase128 lane-mask 1 4294967295" added:"true" doc:"first phase: writes of 96 and 128 bits"`
	PhaseReadB64  int64 `fig:"phase_read_b64 lane-mask 1 4294967295" added:"true" doc:"first phase: ds_read_b64"`
	PhaseReadB96  int64 `fig:"phase_read_b96 lane-mask 1 4294967295" added:"true" doc:"first phase: ds_read_b96"`
	PhaseReadB128 int64 `fig:"phase_read_b128 lane-mask 1 4294967295" added:"true" doc:"first phase: ds_read_b128"`
}

// VMEM gives the vector memory pipe's time for one instruction that hits L1.
// Flat, global and scratch accesses cost what buffer accesses do.
type VMEM struct {
	CoalesceLanes          int  `fig:"coalesce_lanes lanes 1 64" doc:"a load coalesces if each aligned run of so many lanes reads one element or adjacent ones"`
	StoresCoalesce         bool `fig:"stores_coalesce" doc:"one-channel stores coalesce as loads do"`
	LoadCoalesced          int  `fig:"load_coalesced cycles 1 256" doc:"buffer load, one channel, coalesced"`
	Load                   int  `fig:"load cycles 1 256" doc:"buffer load, one channel scattered, or three or four channels"`
	LoadTwoChannels        int  `fig:"load_two_channels cycles 1 256" doc:"buffer or image load, two channels"`
	LoadThreeScattered     int  `fig:"load_three_scattered cycles 1 256" doc:"buffer load, scattered 12-byte elements"`
	LoadWideScattered      int  `fig:"load_wide_scattered cycles 1 256" doc:"buffer load, scattered 16-byte elements"`
	LoadWideUnaligned      int  `fig:"load_wide_unaligned cycles 1 256" doc:"buffer load, scattered 16-byte elements that are not aligned"`
	Store                  int  `fig:"store cycles 1 256" doc:"buffer store"`
	Atomic                 int  `fig:"atomic cycles 1 256" doc:"atomic"`
	AtomicReturn           int  `fig:"atomic_return cycles 1 256" doc:"atomic that returns the old value"`
	CompareSwap            int  `fig:"compare_swap cycles 1 256" doc:"atomic compare and swap"`
	ImageLoad              int  `fig:"image_load cycles 1 256" doc:"image load"`
	ImageLoadWide          int  `fig:"image_load_wide cycles 1 256" doc:"image load, adjacent 128-bit texels"`
	ImageLoadScattered     int  `fig:"image_load_scattered cycles 1 256" doc:"image load, scattered texels of up to 32 bits"`
	ImageLoadScatteredWide int  `fig:"image_load_scattered_wide cycles 1 256" doc:"image load, scattered texels of 64 bits or more"`
	ImageStore             int  `fig:"image_store cycles 1 256" doc:"image store"`
	Gather                 int  `fig:"gather cycles 1 256" doc:"gather"`
	SamplePoint            int  `fig:"sample_point cycles 1 256" doc:"point sample"`
	Bilinear32             int  `fig:"bilinear32 cycles 1 256" doc:"bilinear sample, texels of up to 32 bits"`
	Bilinear64             int  `fig:"bilinear64 cycles 1 256" doc:"bilinear sample, 64-bit texels"`
	Bilinear128            int  `fig:"bilinear128 cycles 1 256" doc:"bilinear sample, 128-bit texels"`
	TrilinearFactor        int  `fig:"trilinear_factor times 1 4" doc:"trilinear against bilinear"`
	GradientFactor         int  `fig:"gradient_factor times 1 4" doc:"a sample with explicit gradients against one without"`
	MaxAnisotropy          int  `fig:"max_anisotropy times 1 16" doc:"most that anisotropic filtering multiplies a sample by"`
	Invalidate             int  `fig:"invalidate cycles 1 256" doc:"L1 invalidation"`

	// LoadConsecutive is zero on a machine without the figure: LoadCoalesced then holds.
	LoadConsecutive float64 `fig:"load_consecutive cycles 1 256" added:"true" doc:"buffer load, one channel, coalesced, unless all lanes read one element"`
	// These two are zero on a machine with no known limit.
	QueueDepth    int `fig:"queue_depth instructions 1 64" added:"true" doc:"instructions that wait for the pipe before the next stalls its wave"`
	InFlightBytes int `fig:"in_flight_bytes bytes 1024 16777216" added:"true" doc:"bytes of a compute unit's loads in flight before the next waits in the pipe"`
	// TagBanks is zero on a machine whose L1 takes lines at any stride alike.
	TagBanks       int  `fig:"tag_banks banks 1 16" added:"true" doc:"banks of L1, by the lowest bits of a line's number; each has its share of the bytes in flight"`
	PolicyMissesL1 bool `fig:"policy_misses_l1" added:"true" doc:"a load whose cache policy asks for it goes past L1"`
}

// Export holds the costs of exports.
type Export struct {
	Cycles  int `fig:"cycles cycles 1 1024" doc:"time of an export on the unit's port"`
	Latency int `fig:"latency cycles 1 10000" doc:"time until an export has read its registers"`
}

// Latency gives the time from issue until the wait counter falls, on an idle chip.
type Latency struct {
	ScalarHit  int `fig:"scalar_hit cycles 1 10000" doc:"scalar load that hits its cache"`
	ScalarMiss int `fig:"scalar_miss cycles 1 10000" doc:"scalar load that misses"`
	LDS        int `fig:"lds cycles 1 10000" doc:"LDS access"`
	GDS        int `fig:"gds cycles 1 10000" doc:"GDS access"`
	L1         int `fig:"l1 cycles 1 10000" doc:"vector access served from L1"`
	L2         int `fig:"l2 cycles 1 10000" doc:"vector access served from L2"`
	DRAM       int `fig:"dram cycles 1 10000" doc:"vector access served from DRAM"`
	Message    int `fig:"message cycles 1 10000" doc:"s_sendmsg"`

	Spread   float64 `fig:"spread share 0 0.9" added:"true" doc:"how far a latency lies above or below its mean, at most, while several waves run"`
	LLC      int     `fig:"llc cycles 1 10000" added:"true" doc:"vector access served from the last-level cache"`
	LDSWidth float64 `fig:"lds_width times 0 8" added:"true" doc:"what an LDS access adds for each cycle of port time beyond a 32-bit read's"`
	// Crowding counts only on a machine with VMEM.InFlightBytes.
	Crowding float64 `fig:"crowding share 0 1" added:"true" doc:"what a load waits longer for each cycle of L2 time that its compute unit has in flight"`
}

// Cache describes the caches of a compute unit.
type Cache struct {
	LineBytes        int `fig:"line_bytes bytes 16 256" doc:"line of the vector L1"`
	L1Bytes          int `fig:"l1_bytes bytes 256 16777216" doc:"size of the vector L1"`
	L1BytesPerCycle  int `fig:"l1_bytes_per_cycle bytes/cycle 16 1024" doc:"bandwidth of the vector L1"`
	ScalarBytes      int `fig:"scalar_bytes bytes 256 16777216" doc:"size of the scalar cache"`
	InstructionBytes int `fig:"instruction_bytes bytes 256 16777216" doc:"instruction cache; larger code gets a warning"`

	L2LineBytes  int `fig:"l2_line_bytes bytes 16 256" added:"true" doc:"line of L2"`
	SharingUnits int `fig:"sharing_units units 1 16" added:"true" doc:"compute units that share a scalar and an instruction cache"`
}

// Counters describes the three wait counters, and the faults of VCCZ that code must work around.
type Counters struct {
	VM             int  `fig:"vmcnt_max operations 1 vmcnt" doc:"vmcnt when full"`
	Exp            int  `fig:"expcnt_max operations 1 7" doc:"expcnt when full"`
	LGKM           int  `fig:"lgkmcnt_max operations 2 31" doc:"lgkmcnt when full"`
	WideScalarLoad int  `fig:"wide_scalar_load counts 1 2" doc:"what a scalar load of more than a dword adds to lgkmcnt"`
	StoresRaiseExp bool `fig:"stores_raise_expcnt" doc:"vector stores and atomics raise expcnt until their data is read"`

	ScalarLoadCorruptsVCCZ bool `fig:"scalar_load_corrupts_vccz" added:"true" doc:"the end of a scalar load may corrupt VCCZ, until VCC is next written"`
	HalfWriteLeavesVCCZ    bool `fig:"half_write_leaves_vccz" added:"true" doc:"a write of only vcc_lo or vcc_hi does not update VCCZ"`
}

// WaitStates gives how many instructions of a wave must stand between two
// others, because the hardware does not check. Zero turns a rule off.
type WaitStates struct {
	VALUToSMRD       int `fig:"valu_to_smrd states 0 two_nops" doc:"a vector write of an SGPR, then a scalar load that reads it"`
	SALUToBufferLoad int `fig:"salu_to_buffer_load states 0 two_nops" doc:"a scalar write of a descriptor, then an s_buffer_load through it"`
	VALUToDivFmas    int `fig:"valu_to_div_fmas states 0 two_nops" doc:"a vector write of VCC, then v_div_fmas"`
	VALUToLaneSelect int `fig:"valu_to_lane_select states 0 two_nops" doc:"a vector write of an SGPR, then its use as a lane select"`
	VALUToZeroFlag   int `fig:"valu_to_zero_flag states 0 two_nops" doc:"a vector write of VCC or EXEC, then a vector read of VCCZ or EXECZ"`
	SetregToGetreg   int `fig:"setreg_to_getreg states 0 two_nops" doc:"s_setreg, then s_getreg of that register"`
	SetregToSetreg   int `fig:"setreg_to_setreg states 0 two_nops" doc:"s_setreg twice on one register"`
	SetvskipToGetreg int `fig:"setvskip_to_getreg states 0 two_nops" doc:"s_setvskip, then s_getreg of MODE"`
	VskipToVector    int `fig:"vskip_to_vector states 0 two_nops" doc:"s_setreg of MODE.vskip, then a vector instruction"`
	VCCAliasToBranch int `fig:"vcc_alias_to_branch states 0 two_nops" doc:"a scalar write of VCC by its SGPR number, then a branch on VCCZ"`
	InterpToReadlane int `fig:"interp_to_readlane states 0 two_nops" doc:"an interpolation, then a lane read of its result"`
	VALUToVMEM       int `fig:"valu_to_vmem states 0 two_nops" doc:"a vector write of an SGPR, then a vector memory instruction that reads it"`
	M0ToMessage      int `fig:"m0_to_message states 0 two_nops" doc:"a scalar write of M0, then GDS, s_sendmsg or s_ttracedata"`

	WideStoreToWrite int `fig:"wide_store_to_write states 0 two_nops" added:"true" doc:"a store of more than 64 bits, then a vector write of its data"`
	VALUToDPP        int `fig:"valu_to_dpp states 0 two_nops" added:"true" doc:"a vector write of a VGPR, then DPP that moves it"`
	ExecToDPP        int `fig:"exec_to_dpp states 0 two_nops" added:"true" doc:"a vector write of EXEC, then DPP"`
	SetregToRFE      int `fig:"setreg_to_rfe states 0 two_nops" added:"true" doc:"s_setreg of TRAPSTS, then s_rfe"`
	VCCAliasToVALU   int `fig:"vcc_alias_to_valu states 0 two_nops" added:"true" doc:"a vector write of VCC, then a vector read of it by its SGPR number, or the reverse"`
	M0ToMovrel       int `fig:"m0_to_movrel states 0 two_nops" added:"true" doc:"a scalar write of M0, then s_movrel"`
	M0ToLDS          int `fig:"m0_to_lds states 0 two_nops" added:"true" doc:"a scalar write of M0, then interpolation, addtid, lds_direct or a transfer between memory and LDS"`
	XNACKClause      int `fig:"xnack_clause states 0 1" added:"true" doc:"in code for XNACK, a run of loads, then an access that could not be replayed with it"`

	VALUToMatrix       int `fig:"valu_to_matrix states 0 two_nops" added:"true" doc:"a vector write of a register, then a matrix instruction that reads it"`
	ExecToMatrix       int `fig:"exec_to_matrix states 0 two_nops" added:"true" doc:"a vector write of EXEC, then a matrix instruction"`
	DoubleMatrixToFMA  int `fig:"double_matrix_to_fma states 0 two_nops" added:"true" doc:"an f64 matrix instruction, then an f64 fma"`
	AcrossDoubleMatrix int `fig:"across_double_matrix states 0 two_nops" added:"true" doc:"a vector write of a register and an f64 matrix instruction, then a memory instruction that reads it"`
	VALUToAGPRWrite    int `fig:"valu_to_agpr_write states 0 two_nops" added:"true" doc:"a vector write of a VGPR, then its copy into an AGPR"`
	ExecToAGPRWrite    int `fig:"exec_to_agpr_write states 0 two_nops" added:"true" doc:"a vector write of EXEC, then a copy into an AGPR"`
	AGPRWriteToC       int `fig:"agpr_write_to_c states 0 two_nops" added:"true" doc:"a copy into an AGPR, then its use as C, in place of valu_to_matrix"`
	AGPRWriteToRead    int `fig:"agpr_write_to_read states 0 two_nops" added:"true" doc:"a copy into an AGPR, then any other read of it"`
	AGPRReadToMemory   int `fig:"agpr_read_to_memory states 0 two_nops" added:"true" doc:"a copy out of an AGPR, then a memory instruction that reads it"`
	AcrossAGPRMove     int `fig:"across_agpr_move states 0 two_nops" added:"true" doc:"a vector write of a VGPR and a copy of any AGPR, then a memory instruction that reads the VGPR"`
	DotToUse           int `fig:"dot_to_use states 0 two_nops" added:"true" doc:"a dot product, then any use of its result but as the same opcode's accumulator"`
	TransToVALU        int `fig:"trans_to_valu states 0 two_nops" added:"true" doc:"a transcendental, then another kind of vector instruction that reads its result"`
	MovedResultToVALU  int `fig:"moved_result_to_valu states 0 two_nops" added:"true" doc:"a result that dst_sel or op_sel moves, then a vector read of it"`
	SGPRToVALU         int `fig:"sgpr_to_valu states 0 two_nops" added:"true" doc:"a vector write of an SGPR or VCC, then a vector read of it"`
	VALUToReadlane     int `fig:"valu_to_readlane states 0 two_nops" added:"true" doc:"a vector write of a VGPR, then a lane read of it"`
	ExecToLane         int `fig:"exec_to_lane states 0 two_nops" added:"true" doc:"a vector write of EXEC, then a read or write of one lane"`
	VALUToLaneSwap     int `fig:"valu_to_lane_swap states 0 two_nops" added:"true" doc:"a vector write of a VGPR, then v_permlane_swap of it"`
	ExecToLaneSwap     int `fig:"exec_to_lane_swap states 0 two_nops" added:"true" doc:"a vector write of EXEC, then v_permlane_swap"`

	Complete bool `fig:"complete" added:"true" doc:"the figures cover every hazard, so an s_nop that none needs is reported"`
}

// MatrixStates holds the wait states after a matrix instruction, D = A B + C. A pass is one turn.
type MatrixStates struct {
	ToC            int `fig:"to_c states -16 16" added:"true" doc:"beyond its passes: D, then a C that overlaps it, unless the same opcode takes it whole"`
	ToDoubleC      int `fig:"to_double_c states -16 16" added:"true" doc:"more, if that C is of f64"`
	ToRead         int `fig:"to_read states -16 16" added:"true" doc:"beyond its passes: D, then any other read"`
	ToWrite        int `fig:"to_write states -16 16" added:"true" doc:"beyond its passes: D, then a write by another kind of instruction"`
	CToWrite       int `fig:"c_to_write states -16 16" added:"true" doc:"beyond its passes: C, then a write by another kind of instruction"`
	FixedToC       int `fig:"fixed_to_c states 0 two_nops" added:"true" doc:"unless 0, in place of the passes and to_c"`
	FixedToOperand int `fig:"fixed_to_operand states 0 two_nops" added:"true" doc:"unless 0: D, then its use as A or B, whatever the passes"`
	ShortChain     int `fig:"short_chain states 0 two_nops" added:"true" doc:"two passes, then the same opcode with D as its C"`
	ShortRelief    int `fig:"short_relief states -16 16" added:"true" doc:"fewer after two passes, but before a C of narrow inputs"`

	SingleApart bool `fig:"single_apart" added:"true" doc:"f32 inputs go by the next two figures, and not those above"`
	SingleToC   int  `fig:"single_to_c states -16 16" added:"true" doc:"beyond its passes: D of f32 inputs, then an overlapping C of f32 or f64 inputs"`
	SingleToUse int  `fig:"single_to_use states -16 16" added:"true" doc:"beyond its passes: D of f32 inputs, then any other use"`

	Double4ToC       int `fig:"double4_to_c states 0 two_nops" added:"true" doc:"D of 4x4 f64, then a C of f64, or of f32 inputs if they are apart"`
	Double4ToUse     int `fig:"double4_to_use states 0 two_nops" added:"true" doc:"D of 4x4 f64, then another vector read or write"`
	Double4ToMemory  int `fig:"double4_to_memory states 0 two_nops" added:"true" doc:"D of 4x4 f64, then a memory instruction that reads it"`
	Double16ToC      int `fig:"double16_to_c states 0 two_nops" added:"true" doc:"D of 16x16 f64, then such a C, unless the same opcode takes it whole"`
	Double16ToRead   int `fig:"double16_to_read states 0 two_nops" added:"true" doc:"D of 16x16 f64, then another vector read"`
	Double16ToWrite  int `fig:"double16_to_write states 0 two_nops" added:"true" doc:"D of 16x16 f64, then a write"`
	Double16ToMemory int `fig:"double16_to_memory states 0 two_nops" added:"true" doc:"D of 16x16 f64, then a memory instruction that reads it"`
}

// Assume holds what the analysis takes where neither the code nor the user says.
type Assume struct {
	Trips           int  `fig:"trips trips 1 1000000" doc:"trips of a loop"`
	NestedTrips     int  `fig:"nested_trips trips 1 1000000" doc:"trips of a loop inside another assumed loop"`
	WaterfallTrips  int  `fig:"waterfall_trips trips 1 64" doc:"trips of a waterfall loop"`
	GroupSize       int  `fig:"group_size work-items 1 1024" doc:"group size of a kernel with no LDS and no barrier"`
	SharedGroupSize int  `fig:"shared_group_size work-items 1 1024" doc:"group size of a kernel with LDS or a barrier"`
	TexelBytes      int  `fig:"texel_bytes bytes 1 16" doc:"size of an image's texel"`
	ElementBytes    int  `fig:"element_bytes bytes 0 16" doc:"size of a formatted buffer's element; 0 means a dword for each channel"`
	Bilinear        bool `fig:"bilinear" doc:"samplers filter bilinearly; else they take the nearest texel"`
}
