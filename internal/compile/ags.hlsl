// gcnca's stand-in for the shader intrinsics of AMD's AGS library. It builds the
// cross-lane and three-operand functions from Shader Model 6 wave intrinsics.
// For Direct3D 12, gcnca changes the prefix of every name.
#ifndef AmdDxExtShaderIntrinsics_INCLUDED
#define AmdDxExtShaderIntrinsics_INCLUDED

uint AmdDxExtShaderIntrinsics_ReadfirstlaneU(uint v) { return WaveReadLaneFirst(v); }
float AmdDxExtShaderIntrinsics_ReadfirstlaneF(float v) { return WaveReadLaneFirst(v); }

// The lane is the same for the whole wave; saying so lets the compiler use v_readlane_b32.
uint AmdDxExtShaderIntrinsics_ReadlaneU(uint v, uint lane) { return WaveReadLaneAt(v, WaveReadLaneFirst(lane)); }
float AmdDxExtShaderIntrinsics_ReadlaneF(float v, uint lane) { return WaveReadLaneAt(v, WaveReadLaneFirst(lane)); }

#define AmdDxExtShaderIntrinsics_ReadlaneAt WaveReadLaneAt

uint AmdDxExtShaderIntrinsics_LaneId() { return WaveGetLaneIndex(); }
uint AmdDxExtShaderIntrinsics_GetWaveSize() { return WaveGetLaneCount(); }

uint2 AmdDxExtShaderIntrinsics_Ballot(bool vote) { return WaveActiveBallot(vote).xy; }
bool AmdDxExtShaderIntrinsics_BallotAny(bool vote) { return WaveActiveAnyTrue(vote); }
bool AmdDxExtShaderIntrinsics_BallotAll(bool vote) { return WaveActiveAllTrue(vote); }

// The number of bits of the mask below this lane's own. AMD's compiler has two instructions for it.
uint AmdDxExtShaderIntrinsics_MBCnt(uint2 mask)
{
    uint lane = WaveGetLaneIndex();
    uint below = (1u << (lane & 31u)) - 1u;
    return lane < 32u ? countbits(mask.x & below) : countbits(mask.x) + countbits(mask.y & below);
}

// An operation is the offset field of ds_swizzle_b32: xor mask << 10 | or mask << 5 | and mask.
#define AmdDxExtShaderIntrinsicsSwizzle_SwapX1 0x041f
#define AmdDxExtShaderIntrinsicsSwizzle_SwapX2 0x081f
#define AmdDxExtShaderIntrinsicsSwizzle_SwapX4 0x101f
#define AmdDxExtShaderIntrinsicsSwizzle_SwapX8 0x201f
#define AmdDxExtShaderIntrinsicsSwizzle_SwapX16 0x401f
#define AmdDxExtShaderIntrinsicsSwizzle_ReverseX2 0x041f
#define AmdDxExtShaderIntrinsicsSwizzle_ReverseX4 0x0c1f
#define AmdDxExtShaderIntrinsicsSwizzle_ReverseX8 0x1c1f
#define AmdDxExtShaderIntrinsicsSwizzle_ReverseX16 0x3c1f
#define AmdDxExtShaderIntrinsicsSwizzle_ReverseX32 0x7c1f
#define AmdDxExtShaderIntrinsicsSwizzle_BCastX2 0x003e
#define AmdDxExtShaderIntrinsicsSwizzle_BCastX4 0x003c
#define AmdDxExtShaderIntrinsicsSwizzle_BCastX8 0x0038
#define AmdDxExtShaderIntrinsicsSwizzle_BCastX16 0x0030
#define AmdDxExtShaderIntrinsicsSwizzle_BCastX32 0x0020

// gcnca finds this tag in the SPIR-V, and puts a real swizzle in the shuffle's place.
uint AmdDxExtShaderIntrinsics_SwizzleU(uint v, uint operation) { return WaveReadLaneAt(v, 0x5a170000u ^ (operation & 0xffffu)); }
float AmdDxExtShaderIntrinsics_SwizzleF(float v, uint operation) { return WaveReadLaneAt(v, 0x5a170000u ^ (operation & 0xffffu)); }

uint AmdDxExtShaderIntrinsics_Min3U(uint a, uint b, uint c) { return min(min(a, b), c); }
float AmdDxExtShaderIntrinsics_Min3F(float a, float b, float c) { return min(min(a, b), c); }
uint AmdDxExtShaderIntrinsics_Max3U(uint a, uint b, uint c) { return max(max(a, b), c); }
float AmdDxExtShaderIntrinsics_Max3F(float a, float b, float c) { return max(max(a, b), c); }
uint AmdDxExtShaderIntrinsics_Med3U(uint a, uint b, uint c) { return max(min(a, b), min(max(a, b), c)); }
float AmdDxExtShaderIntrinsics_Med3F(float a, float b, float c) { return max(min(a, b), min(max(a, b), c)); }

#define AmdDxExtShaderIntrinsics_WaveActiveSum WaveActiveSum
#define AmdDxExtShaderIntrinsics_WaveActiveProduct WaveActiveProduct
#define AmdDxExtShaderIntrinsics_WaveActiveMin WaveActiveMin
#define AmdDxExtShaderIntrinsics_WaveActiveMax WaveActiveMax
#define AmdDxExtShaderIntrinsics_WaveActiveBitAnd WaveActiveBitAnd
#define AmdDxExtShaderIntrinsics_WaveActiveBitOr WaveActiveBitOr
#define AmdDxExtShaderIntrinsics_WaveActiveBitXor WaveActiveBitXor

#define AmdDxExtShaderIntrinsicsWaveOp_AddF 1
#define AmdDxExtShaderIntrinsicsWaveOp_AddI 2
#define AmdDxExtShaderIntrinsicsWaveOp_AddU 3
#define AmdDxExtShaderIntrinsicsWaveOp_MulF 4
#define AmdDxExtShaderIntrinsicsWaveOp_MulI 5
#define AmdDxExtShaderIntrinsicsWaveOp_MulU 6
#define AmdDxExtShaderIntrinsicsWaveOp_MinF 7
#define AmdDxExtShaderIntrinsicsWaveOp_MinI 8
#define AmdDxExtShaderIntrinsicsWaveOp_MinU 9
#define AmdDxExtShaderIntrinsicsWaveOp_MaxF 10
#define AmdDxExtShaderIntrinsicsWaveOp_MaxI 11
#define AmdDxExtShaderIntrinsicsWaveOp_MaxU 12
#define AmdDxExtShaderIntrinsicsWaveOp_And 13
#define AmdDxExtShaderIntrinsicsWaveOp_Or 14
#define AmdDxExtShaderIntrinsicsWaveOp_Xor 15
#define AmdDxExtShaderIntrinsicsWaveOp_Inclusive 1
#define AmdDxExtShaderIntrinsicsWaveOp_Exclusive 2

// This tag becomes a reduction or a scan, as glslang has no exclusive one.
#define AmdDxExtShaderIntrinsics_WaveScan(op, flags, v) WaveReadLaneAt(v, 0x5a180000u ^ (uint(flags) << 8 | uint(op)))
#define AmdDxExtShaderIntrinsics_WaveReduce(op, v) AmdDxExtShaderIntrinsics_WaveScan(op, 0, v)

// With bit 7 set, the value's type chooses among a float operation and the two after it.
#define AmdDxExtShaderIntrinsics_WavePrefixSum(v) AmdDxExtShaderIntrinsics_WaveScan(0x81, 2, v)
#define AmdDxExtShaderIntrinsics_WavePrefixProduct(v) AmdDxExtShaderIntrinsics_WaveScan(0x84, 2, v)
#define AmdDxExtShaderIntrinsics_WavePrefixMin(v) AmdDxExtShaderIntrinsics_WaveScan(0x87, 2, v)
#define AmdDxExtShaderIntrinsics_WavePrefixMax(v) AmdDxExtShaderIntrinsics_WaveScan(0x8a, 2, v)
#define AmdDxExtShaderIntrinsics_WavePostfixSum(v) AmdDxExtShaderIntrinsics_WaveScan(0x81, 1, v)
#define AmdDxExtShaderIntrinsics_WavePostfixProduct(v) AmdDxExtShaderIntrinsics_WaveScan(0x84, 1, v)
#define AmdDxExtShaderIntrinsics_WavePostfixMin(v) AmdDxExtShaderIntrinsics_WaveScan(0x87, 1, v)
#define AmdDxExtShaderIntrinsics_WavePostfixMax(v) AmdDxExtShaderIntrinsics_WaveScan(0x8a, 1, v)

#endif
