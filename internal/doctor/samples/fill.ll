; The launch has two groups of 32.
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_kernel void @fill(ptr addrspace(1) %out) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, 32
  %i = add i32 %first, %item
  %triple = mul i32 %i, 3
  %value = add i32 %triple, 1
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %value, ptr addrspace(1) %place
  ret void
}

declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()
