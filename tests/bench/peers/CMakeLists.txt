# Built only by ./dev bench, which installs what they link to.
function(weir_peer name)
  add_executable(peer_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_compile_options(peer_${name} PRIVATE -O3 -mprefer-vector-width=none -w)
  target_link_libraries(peer_${name} PRIVATE weir_core ${ARGN})
endfunction()

set(gnuradio gnuradio-runtime gnuradio-blocks gnuradio-filter gnuradio-analog gnuradio-fft gnuradio-pmt volk spdlog fmt)
weir_peer(gnuradio ${gnuradio})
weir_peer(latency ${gnuradio})
weir_peer(loops liquid volk fftw3f)
weir_peer(kernels liquid volk fftw3f gnuradio-digital)
