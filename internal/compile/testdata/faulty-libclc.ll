; A stand-in for a libclc whose work-item functions are all wrong. The sizes are
; wrong as in libclc 21 and 22: the r600 intrinsics read the kernel's arguments.
target triple = "amdgcn-mesa-mesa3d"

define hidden i64 @_Z14get_local_sizej(i32 %axis) {
  %size = call i32 @llvm.r600.read.local.size.x()
  %wide = zext i32 %size to i64
  ret i64 %wide
}
define hidden i64 @_Z14get_num_groupsj(i32 %axis) {
  %count = call i32 @llvm.r600.read.ngroups.x()
  %wide = zext i32 %count to i64
  ret i64 %wide
}
define hidden i64 @_Z12get_local_idj(i32 %axis) { ret i64 77 }
define hidden i64 @_Z12get_group_idj(i32 %axis) { ret i64 77 }
define hidden i64 @_Z13get_global_idj(i32 %axis) { ret i64 77 }
define hidden i64 @_Z15get_global_sizej(i32 %axis) { ret i64 77 }
define hidden i64 @_Z17get_global_offsetj(i32 %axis) { ret i64 77 }
define hidden i32 @_Z12get_work_dimv() { ret i32 77 }
define hidden ptr addrspace(5) @_Z21async_work_group_copyPU3AS3jPU3AS1Kjm9ocl_event(
    ptr addrspace(3) %to, ptr addrspace(1) %from, i64 %count, ptr addrspace(5) %event) {
  ret ptr addrspace(5) %event
}

; This one is not a work-item function, so a kernel must get it from here.
define hidden i32 @_Z3clzj(i32 %x) { ret i32 1234 }

declare i32 @llvm.r600.read.local.size.x()
declare i32 @llvm.r600.read.ngroups.x()
