! Fast math multiplies by 1/41 here, and the whole part of 41/41 becomes 0.
program host
  implicit none
  real, volatile :: x = 41
  open (10, file='whole.bin', form='unformatted')
  write (10) dble(aint(x / 41))
end program
