weir_test(targets weir_core)
foreach(part IN ITEMS compiled firmware kinds projects tailored)
  weir_script_test(targets_${part} ${part}_test.py)
endforeach()
