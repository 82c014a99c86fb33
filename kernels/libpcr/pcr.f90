! libpcr for Fortran: pcr.h, through iso_c_binding. Compile this file with your own compiler.
! Device arrays and streams pass as type(c_ptr); c_null_ptr is the default stream, or "none".
! Sizes and the pinned system may be default integers, or all of kind c_int64_t.
module pcr
    use, intrinsic :: iso_c_binding
    implicit none
    private
    public :: pcr_shape, pcr_contiguous, pcr_interleaved, pcr_axis
    public :: pcr_workspace_f32, pcr_workspace_f64, pcr_solve_f32, pcr_solve_f64
    public :: pcr_workspace_c32, pcr_workspace_c64
    public :: pcr_solve_shifted_f32, pcr_solve_shifted_f64
    public :: pcr_solve_shifted_c32, pcr_solve_shifted_c64
    public :: pcr_status_message, pcr_system_status_message

    integer(c_int), parameter, public :: PCR_OK = 0, PCR_BAD_ARGUMENT = 1, PCR_BAD_SHAPE = 2, &
                                         PCR_WORKSPACE_TOO_SMALL = 3, PCR_CUDA_FAILURE = 4
    integer(c_int), parameter, public :: PCR_HYBRID = 0, PCR_ACCURATE = 1, PCR_PIVOTING = 2
    integer(c_int), parameter, public :: PCR_NO_PIN = -1
    integer(c_int32_t), parameter, public :: PCR_SYSTEM_SOLVED = 0, PCR_SYSTEM_UNCERTAIN = 1, &
                                             PCR_SYSTEM_BREAKDOWN = 2

    type, bind(c) :: pcr_shape
        integer(c_int64_t) :: n, row_stride, systems, system_stride, groups, group_stride
        integer(c_int32_t) :: periodic, shared_matrix
    end type

    abstract interface
        integer(c_int) function size_workspace(bytes, method, shape) bind(c)
            import
            integer(c_size_t), intent(out) :: bytes
            integer(c_int), value :: method
            type(pcr_shape), intent(in) :: shape
        end function

        integer(c_int) function solve(method, shape, a, b, c, d, x, system_status, workspace, &
                                      workspace_bytes, stream) bind(c)
            import
            integer(c_int), value :: method
            type(pcr_shape), intent(in) :: shape
            type(c_ptr), value :: a, b, c, d, x, system_status, workspace, stream
            integer(c_size_t), value :: workspace_bytes
        end function

        integer(c_int) function solve_shifted(method, shape, a, b, c, shifts, pinned, d, x, &
                                              system_status, workspace, workspace_bytes, &
                                              stream) bind(c)
            import
            integer(c_int), value :: method
            type(pcr_shape), intent(in) :: shape
            type(c_ptr), value :: a, b, c, shifts, d, x, system_status, workspace, stream
            integer(c_int64_t), value :: pinned
            integer(c_size_t), value :: workspace_bytes
        end function

        type(pcr_shape) function lay_out(n, batch, stride) bind(c)
            import
            integer(c_int64_t), value :: n, batch, stride
        end function

        type(c_ptr) function describe(status) bind(c)
            import
            integer(c_int), value :: status
        end function
    end interface

    procedure(size_workspace), bind(c, name="pcr_workspace_f32") :: pcr_workspace_f32
    procedure(size_workspace), bind(c, name="pcr_workspace_f64") :: pcr_workspace_f64
    procedure(size_workspace), bind(c, name="pcr_workspace_c32") :: pcr_workspace_c32
    procedure(size_workspace), bind(c, name="pcr_workspace_c64") :: pcr_workspace_c64
    procedure(solve), bind(c, name="pcr_solve_f32") :: pcr_solve_f32
    procedure(solve), bind(c, name="pcr_solve_f64") :: pcr_solve_f64
    procedure(solve_shifted), bind(c, name="pcr_solve_shifted_f32") :: c_shifted_f32
    procedure(solve_shifted), bind(c, name="pcr_solve_shifted_f64") :: c_shifted_f64
    procedure(solve_shifted), bind(c, name="pcr_solve_shifted_c32") :: c_shifted_c32
    procedure(solve_shifted), bind(c, name="pcr_solve_shifted_c64") :: c_shifted_c64
    procedure(lay_out), bind(c, name="pcr_contiguous") :: c_contiguous
    procedure(lay_out), bind(c, name="pcr_interleaved") :: c_interleaved
    procedure(describe), bind(c, name="pcr_status_message") :: c_status_message
    procedure(describe), bind(c, name="pcr_system_status_message") :: c_system_status_message

    interface
        type(pcr_shape) function c_axis(nx, ny, nz, axis) bind(c, name="pcr_axis")
            import
            integer(c_int64_t), value :: nx, ny, nz
            integer(c_int), value :: axis
        end function

        integer(c_size_t) function c_strlen(text) bind(c, name="strlen")
            import
            type(c_ptr), value :: text
        end function
    end interface

    interface pcr_contiguous
        procedure c_contiguous, narrow_contiguous
    end interface
    interface pcr_interleaved
        procedure c_interleaved, narrow_interleaved
    end interface
    ! For an array u(nx, ny, nz). As in C, the axis counts from 0.
    interface pcr_axis
        procedure c_axis, narrow_axis, wide_axis
    end interface
    interface pcr_solve_shifted_f32
        procedure c_shifted_f32, narrow_shifted_f32
    end interface
    interface pcr_solve_shifted_f64
        procedure c_shifted_f64, narrow_shifted_f64
    end interface
    interface pcr_solve_shifted_c32
        procedure c_shifted_c32, narrow_shifted_c32
    end interface
    interface pcr_solve_shifted_c64
        procedure c_shifted_c64, narrow_shifted_c64
    end interface

contains

    type(pcr_shape) function narrow_contiguous(n, batch, stride) result(shape)
        integer(c_int32_t), intent(in) :: n, batch, stride
        shape = c_contiguous(wide(n), wide(batch), wide(stride))
    end function

    type(pcr_shape) function narrow_interleaved(n, batch, stride) result(shape)
        integer(c_int32_t), intent(in) :: n, batch, stride
        shape = c_interleaved(wide(n), wide(batch), wide(stride))
    end function

    type(pcr_shape) function narrow_axis(nx, ny, nz, axis) result(shape)
        integer(c_int32_t), intent(in) :: nx, ny, nz, axis
        shape = c_axis(wide(nx), wide(ny), wide(nz), axis)
    end function

    type(pcr_shape) function wide_axis(nx, ny, nz, axis) result(shape)
        integer(c_int64_t), intent(in) :: nx, ny, nz, axis
        shape = c_axis(nx, ny, nz, int(axis, c_int))
    end function

    integer(c_int) function narrow_shifted_f32(method, shape, a, b, c, shifts, pinned, d, x, &
            system_status, workspace, workspace_bytes, stream) result(status)
        integer(c_int), intent(in) :: method, pinned
        type(pcr_shape), intent(in) :: shape
        type(c_ptr), intent(in) :: a, b, c, shifts, d, x, system_status, workspace, stream
        integer(c_size_t), intent(in) :: workspace_bytes
        status = c_shifted_f32(method, shape, a, b, c, shifts, wide(pinned), d, x, &
                               system_status, workspace, workspace_bytes, stream)
    end function

    integer(c_int) function narrow_shifted_f64(method, shape, a, b, c, shifts, pinned, d, x, &
            system_status, workspace, workspace_bytes, stream) result(status)
        integer(c_int), intent(in) :: method, pinned
        type(pcr_shape), intent(in) :: shape
        type(c_ptr), intent(in) :: a, b, c, shifts, d, x, system_status, workspace, stream
        integer(c_size_t), intent(in) :: workspace_bytes
        status = c_shifted_f64(method, shape, a, b, c, shifts, wide(pinned), d, x, &
                               system_status, workspace, workspace_bytes, stream)
    end function

    integer(c_int) function narrow_shifted_c32(method, shape, a, b, c, shifts, pinned, d, x, &
            system_status, workspace, workspace_bytes, stream) result(status)
        integer(c_int), intent(in) :: method, pinned
        type(pcr_shape), intent(in) :: shape
        type(c_ptr), intent(in) :: a, b, c, shifts, d, x, system_status, workspace, stream
        integer(c_size_t), intent(in) :: workspace_bytes
        status = c_shifted_c32(method, shape, a, b, c, shifts, wide(pinned), d, x, &
                               system_status, workspace, workspace_bytes, stream)
    end function

    integer(c_int) function narrow_shifted_c64(method, shape, a, b, c, shifts, pinned, d, x, &
            system_status, workspace, workspace_bytes, stream) result(status)
        integer(c_int), intent(in) :: method, pinned
        type(pcr_shape), intent(in) :: shape
        type(c_ptr), intent(in) :: a, b, c, shifts, d, x, system_status, workspace, stream
        integer(c_size_t), intent(in) :: workspace_bytes
        status = c_shifted_c64(method, shape, a, b, c, shifts, wide(pinned), d, x, &
                               system_status, workspace, workspace_bytes, stream)
    end function

    integer(c_int64_t) function wide(number)
        integer(c_int32_t), intent(in) :: number
        wide = int(number, c_int64_t)
    end function

    function pcr_status_message(status) result(message)
        integer(c_int), intent(in) :: status
        character(:), allocatable :: message
        message = from_c(c_status_message(status))
    end function

    function pcr_system_status_message(status) result(message)
        integer(c_int32_t), intent(in) :: status
        character(:), allocatable :: message
        message = from_c(c_system_status_message(status))
    end function

    function from_c(text) result(string)
        type(c_ptr), intent(in) :: text
        character(:), allocatable :: string
        character(kind=c_char), pointer :: letters(:)
        call c_f_pointer(text, letters, [c_strlen(text)])
        string = transfer(letters, repeat(" ", size(letters)))
    end function
end module
