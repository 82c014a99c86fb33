! Implicit vertical mixing of a field t(nx, ny, nz), along z and without a transpose.
!     gfortran pcr.f90 solve_columns.f90 $(pkg-config --libs pcr)
! With CUDA Fortran or OpenACC, pass the addresses of your device arrays in place of these copies.
program solve_columns
    use, intrinsic :: iso_c_binding
    use pcr
    implicit none

    interface
        integer(c_int) function cudaMalloc(memory, bytes) bind(c, name="cudaMalloc")
            import
            type(c_ptr), intent(out) :: memory
            integer(c_size_t), value :: bytes
        end function
        integer(c_int) function cudaMemcpy(to, from, bytes, direction) bind(c, name="cudaMemcpy")
            import
            type(c_ptr), value :: to, from
            integer(c_size_t), value :: bytes
            integer(c_int), value :: direction
        end function
    end interface

    integer(c_int), parameter :: host_to_device = 1, device_to_host = 2
    integer, parameter :: nx = 3, ny = 2, nz = 4
    real(c_float), target :: off_diagonal(nx, ny, nz) = -1, diagonal(nx, ny, nz) = 3, t(nx, ny, nz)
    type(pcr_shape) :: columns
    type(c_ptr) :: a, b, x, workspace = c_null_ptr
    integer(c_size_t) :: bytes

    t = spread(spread([1.0, 2.0, 3.0, 9.0], 1, ny), 1, nx)
    a = to_device(off_diagonal)
    b = to_device(diagonal)
    x = to_device(t)

    columns = pcr_axis(nx, ny, nz, 2)
    call check(pcr_workspace_f32(bytes, PCR_ACCURATE, columns))
    if (bytes > 0) call check_cuda(cudaMalloc(workspace, bytes))
    call check(pcr_solve_f32(PCR_ACCURATE, columns, a, b, a, x, x, c_null_ptr, workspace, bytes, &
                             c_null_ptr))

    call check_cuda(cudaMemcpy(c_loc(t), x, c_sizeof(t), device_to_host))
    print "(4f10.7)", t(nx, ny, :)

contains

    type(c_ptr) function to_device(values) result(copy)
        real(c_float), target, intent(in) :: values(nx, ny, nz)
        call check_cuda(cudaMalloc(copy, c_sizeof(values)))
        call check_cuda(cudaMemcpy(copy, c_loc(values), c_sizeof(values), host_to_device))
    end function

    subroutine check(status)
        integer(c_int), intent(in) :: status
        if (status /= PCR_OK) error stop pcr_status_message(status)
    end subroutine

    subroutine check_cuda(error)
        integer(c_int), intent(in) :: error
        character(80) :: message
        if (error == 0) return
        write (message, "(a, i0, a)") "CUDA error ", error, "; 35 or 100 means no driver or no GPU"
        error stop trim(message)
    end subroutine
end program
