// Package diag lists the codes that a diagnostic can have. docs/diagnostics.md
// explains each. The cross-check's findings are not among them: their codes are
// made from the names of its checks.
package diag

import "slices"

// A Code is a kind of diagnostic. Its String goes in kernel.Diagnostic.Code, and
// scripts rely on it; its number means nothing.
type Code uint8

// The codes.
const (
	MissingWaitcnt Code = iota
	NeedlessWaitcnt
	MissingWaitStates
	DisputedWaitStates
	NeedlessWaitStates
	StaleVCCZ
	BankConflict
	Scratch
	CodeSize
	WaitsIncomplete

	BranchOverruled
	DependenciesIncomplete
	EmptyRegion
	EndlessLoop
	UntimedCall

	AssumedGroupSize
	AssumedLDS
	GroupSize
	LDSBelowDeclared
	TooManyRegisters
	UndeclaredRegisters

	AddressGap
	AssemblerMessage
	AssumedTarget
	BadMetadata
	BranchTarget
	CannotEncode
	DynamicStack
	EmptyMark
	HexMismatch
	IgnoredText
	LossyListing
	NotInLLVM
	NotOnChip
	OpenMark
	PastedListing
	TrailingData
	TritonLaunch
	UndeclaredFunction
	UndefinedSymbol
	UnmatchedConfig

	CompilerFault
	CompilerWarning
	GeneratedPartner
	NoSourceLines
	OpenGLSource
	Retargeted
	SeveralRuns
	SkippedShader
	SourcePlace
	UndefinedFunction
	UnusedComment
	UnusedFlag
	UnwrittenInput

	numCodes
)

var names = [numCodes]string{
	// Faults and costs of the code.
	MissingWaitcnt:     "missing-waitcnt",
	NeedlessWaitcnt:    "needless-waitcnt",
	MissingWaitStates:  "missing-wait-states",
	DisputedWaitStates: "disputed-wait-states",
	NeedlessWaitStates: "needless-wait-states",
	StaleVCCZ:          "stale-vccz",
	BankConflict:       "bank-conflict",
	Scratch:            "scratch",
	CodeSize:           "code-size",
	WaitsIncomplete:    "waits-incomplete",

	// Limits and choices of the analysis.
	BranchOverruled:        "branch-overruled",
	DependenciesIncomplete: "dependencies-incomplete",
	EmptyRegion:            "empty-region",
	EndlessLoop:            "endless-loop",
	UntimedCall:            "untimed-call",

	// Registers, LDS and the group size.
	AssumedGroupSize:    "assumed-group-size",
	AssumedLDS:          "assumed-lds",
	GroupSize:           "group-size",
	LDSBelowDeclared:    "lds-below-declared",
	TooManyRegisters:    "too-many-registers",
	UndeclaredRegisters: "undeclared-registers",

	// Reading the input.
	AddressGap:         "address-gap",
	AssemblerMessage:   "assembler-message",
	AssumedTarget:      "assumed-target",
	BadMetadata:        "bad-metadata",
	BranchTarget:       "branch-target",
	CannotEncode:       "cannot-encode",
	DynamicStack:       "dynamic-stack",
	EmptyMark:          "empty-mark",
	HexMismatch:        "hex-mismatch",
	IgnoredText:        "ignored-text",
	LossyListing:       "lossy-listing",
	NotInLLVM:          "not-in-llvm",
	NotOnChip:          "not-on-chip",
	OpenMark:           "open-mark",
	PastedListing:      "pasted-listing",
	TrailingData:       "trailing-data",
	TritonLaunch:       "triton-launch",
	UndeclaredFunction: "undeclared-function",
	UndefinedSymbol:    "undefined-symbol",
	UnmatchedConfig:    "unmatched-config",

	// Compiling source.
	CompilerFault:     "compiler-fault",
	CompilerWarning:   "compiler-warning",
	GeneratedPartner:  "generated-partner",
	NoSourceLines:     "no-source-lines",
	OpenGLSource:      "opengl-source",
	Retargeted:        "retargeted",
	SeveralRuns:       "several-runs",
	SkippedShader:     "skipped-shader",
	UndefinedFunction: "undefined-function",
	SourcePlace:       "source-place",
	UnusedComment:     "unused-comment",
	UnusedFlag:        "unused-flag",
	UnwrittenInput:    "unwritten-input",
}

func (c Code) String() string { return names[c] }

// Names returns the String of every code, sorted.
func Names() []string { return slices.Sorted(slices.Values(names[:])) }
