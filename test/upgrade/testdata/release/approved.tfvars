edit = { companions = true, vm_size = "Standard_D8s_v5", remove = "retired", swapped = "red" }
