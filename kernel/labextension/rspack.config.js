// The default ids are hashes of absolute paths, so the built files would differ from one checkout to the next.
module.exports = { optimization: { moduleIds: "natural", chunkIds: "natural" } };
