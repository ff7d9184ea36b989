"""Kernels that run this Python, whatever others the computer has."""

from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from traitlets.config import Config


def encrypted_kernels() -> Config:
    """Without this, a computer's other users can read a kernel's traffic, and each kernel warns of it."""
    return Config(KernelManager={"transport_encryption": "auto"})


class ThisInterpreter(KernelSpecManager):
    """With no folders to search, the only kernel is the running interpreter: the one that has `course`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(kernel_dirs=[], **options)


def new_kernel() -> AsyncKernelManager:
    return AsyncKernelManager(kernel_spec_manager=ThisInterpreter(), config=encrypted_kernels())
