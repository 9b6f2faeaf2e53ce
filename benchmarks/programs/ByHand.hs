{-# LANGUAGE GADTs #-}
-- compiled.pel in Haskell. It prints the answer of the function that is named, and the seconds that it took.
import Control.Exception (evaluate)
import Data.List (foldl')
import GHC.Clock (getMonotonicTime)
import System.Environment (getArgs)

fib :: Integer -> Integer
fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)

folded :: Integer -> Integer
folded count = foldl' (\total x -> total + x * x) 0 [0 .. count - 1]

data Expr a where
  Number :: Integer -> Expr Integer
  Plus :: Expr Integer -> Expr Integer -> Expr Integer
  Less :: Expr Integer -> Expr Integer -> Expr Bool
  Choose :: Expr Bool -> Expr a -> Expr a -> Expr a

eval :: Expr a -> a
eval (Number n) = n
eval (Plus x y) = eval x + eval y
eval (Less x y) = eval x < eval y
eval (Choose test yes no) = if eval test then eval yes else eval no

tree :: Integer -> Expr Integer
tree 0 = Number 1
tree depth = Plus below (Choose (Less (Number 0) (Number depth)) below (Number 0))
  where below = tree (depth - 1)

class Gauge t where reading :: t -> Integer
data One = One Integer
data Two = Two Integer Integer
instance Gauge One where reading (One x) = x
instance Gauge Two where reading (Two x y) = x + y
data AnyGauge where AnyGauge :: Gauge t => t -> AnyGauge

dispatched :: Integer -> Integer
dispatched passes = foldl' (\total _ -> foldl' add total gauges) 0 [1 .. passes]
  where
    gauges = concat [[AnyGauge (One n), AnyGauge (Two n 1)] | n <- [0 .. 9999]]
    add total (AnyGauge gauge) = total + reading gauge

main :: IO ()
main = do
  [name, argument] <- getArgs
  let Just work = lookup name [("fib", fib), ("folded", folded), ("evaluated", eval . tree), ("dispatched", dispatched)]
  start <- getMonotonicTime
  answer <- evaluate (work (read argument))
  stop <- getMonotonicTime
  putStrLn (show answer ++ " " ++ show (stop - start))
