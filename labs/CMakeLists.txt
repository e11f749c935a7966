weir_library(weir_labs OPTIMIZE -O0 SOURCES *.cpp LINK weir_views)
