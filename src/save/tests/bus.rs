//! The bus of host tests, which leads to a model of a chip.

use super::tests::chips::with_board;
use crate::hw::dma::Dma;

pub(super) fn read(address: usize, to: &mut [u8]) {
    with_board(|board| (address..).zip(to).for_each(|(at, byte)| *byte = board.read(at)));
}

pub(super) fn write(address: usize, byte: u8) {
    with_board(|board| board.write(address, byte));
}

pub(super) fn send(_: &mut Dma<3>, bits: &[u16]) {
    with_board(|board| board.send(bits));
}

pub(super) fn receive(_: &mut Dma<3>, bits: &mut [u16]) {
    with_board(|board| board.receive(bits));
}

pub(super) fn is_ready() -> bool {
    with_board(|board| board.is_ready())
}

pub(super) fn line() -> u16 {
    with_board(|board| {
        board.now += 1;
        (board.now % 228) as u16
    })
}

pub(super) fn undisturbed(mut f: impl FnMut()) {
    with_board(|board| board.masked = true);
    f();
    with_board(|board| board.masked = false);
}
